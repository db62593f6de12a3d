package io.sluice.core.input.provided;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.provided.SpooledRows.Cell;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.SourceFile;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a provided source, in a temporary file. The source is read once, and to its end
 * before any row counts; its columns and spellings are then found as a file's are, in several
 * passes.
 */
final class Spool implements RowSink, Closeable {
  private final String name;
  private final Path file;
  private final FileFormats formats;
  private final Cancellation cancellation;
  private final DataOutputStream out;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> fields = new HashMap<>();
  private Habit habit = Habit.DECIMAL_POINT;
  private String origin;
  private long line;
  private long rows;

  Spool(String name, Path file, FileFormats formats, Cancellation cancellation) throws IOException {
    this.name = name;
    this.origin = name;
    this.file = file;
    this.formats = formats;
    this.cancellation = cancellation;
    this.out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  /** The rows, once it is closed; empty if there are neither rows nor columns. */
  Optional<SourceFile> file() {
    if (names.isEmpty() && rows > 0) {
      throw SluiceException.failed(name + ": none of its rows has a column.");
    }
    long count = rows;
    int width = names.size();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ProvidedSource.fileOf(
                name, new FileTable(names, habit, () -> new SpooledRows(file, count, width))));
  }

  /** The field of a column, which it adds if it is new. */
  int field(String column) {
    if (column.isBlank() || !StorableText.isStorable(column)) {
      throw SluiceException.failed(origin + ": a column's name is blank, or cannot be stored.");
    }
    int field = fields.computeIfAbsent(InputNames.normal(column), key -> names.size());
    if (field == names.size()) {
      names.add(column.strip());
    }
    if (names.size() > FileLimits.COLUMNS) {
      throw FileLimits.tooManyColumns(SourceFile.of(origin, new byte[0]));
    }
    return field;
  }

  @Override
  public void column(String column) {
    field(column);
  }

  @Override
  public void from(String place) {
    origin = StorableText.shown(place);
    line = 0;
  }

  @Override
  public void add(Map<String, ? extends @Nullable String> row) {
    List<Cell> cells = new ArrayList<>();
    row.forEach((column, text) -> cells.add(new Cell(field(column), text, false, false)));
    String fault = null;
    if (cells.stream().map(Cell::field).distinct().count() < cells.size()) {
      fault = "two of its columns have the same name: " + new TreeMap<>(row);
    } else if (!row.values().stream()
        .allMatch(text -> text == null || StorableText.isStorable(text))) {
      fault = StorableText.FAULT + ": " + new TreeMap<>(row);
    }
    write(origin, ++line, fault, cells);
  }

  @Override
  public void malformed(String text) {
    write(origin, ++line, text, List.of());
  }

  @Override
  public long addAll(SourceFile document) {
    return addAll(document, (row, malformed) -> true);
  }

  @Override
  public long addAll(SourceFile document, Review review) {
    long before = rows;
    formats.describe(document, Set.of()).forEach((part, table) -> addAll(part, table, review));
    return rows - before;
  }

  @Override
  public void throwIfCancelled() {
    cancellation.throwIfCancelled();
  }

  private void addAll(SourceFile part, FileTable table, Review review) {
    habit = table.habit() == Habit.ANY_LANGUAGE ? table.habit() : habit;
    int[] own =
        table.names().stream().mapToInt(each -> each.isBlank() ? -1 : field(each)).toArray();
    if (Arrays.stream(own).filter(field -> field >= 0).distinct().count()
        < Arrays.stream(own).filter(field -> field >= 0).count()) {
      throw part.fault("two of its columns have the same name.");
    }
    try (FileRecords records = table.opener().open()) {
      while (records.next()) {
        Map<String, @Nullable String> row = new HashMap<>();
        for (int i = 0; i < own.length; i++) {
          row.put(table.names().get(i), records.value(i));
        }
        review.at(part.path(), records.line());
        if (!review.keeps(row, records.malformed())) {
          continue;
        }
        List<Cell> cells = new ArrayList<>();
        for (int i = 0; i < own.length; i++) {
          if (own[i] >= 0) {
            String text = row.get(table.names().get(i));
            cells.add(new Cell(own[i], text, records.isTyped(i), records.isString(i)));
          }
        }
        write(part.path(), records.line(), records.malformed(), cells);
      }
    } catch (IOException e) {
      throw part.unreadable(e);
    }
  }

  private void write(String place, long number, @Nullable String fault, List<Cell> cells) {
    cancellation.throwIfCancelled();
    long length = fault == null ? 0 : fault.length();
    for (Cell cell : cells) {
      length += cell.text() == null ? 0 : cell.text().length();
    }
    if (length > 2L * FileLimits.ROW_CHARACTERS) {
      throw FileLimits.rowTooLong(SourceFile.of(place, new byte[0]), number);
    }
    try {
      SpooledRows.write(out, place, number, fault, cells);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rows++;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
