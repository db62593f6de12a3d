package io.sluice.app.sheet;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Mapping;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selected error rows, ready to be written as a sheet that {@link SheetImport} takes back. */
public final class SheetExport {
  private final ErrorReader reader;
  private final Mapping mapping;
  private final Selection selection;
  private final SheetFormat format;
  private final HiddenColumns hidden;
  private final List<String> headings = new ArrayList<>(Headings.BEFORE);
  private final Map<String, Integer> positions = new HashMap<>();
  private final long rows;

  /** Reads the rows once to find their columns, so that a refusal comes before any output. */
  public SheetExport(
      ErrorReader reader,
      Mapping mapping,
      Selection selection,
      SheetFormat format,
      HiddenColumns hidden) {
    this.hidden = hidden;
    this.reader = reader;
    this.mapping = mapping;
    this.selection = selection;
    this.format = format;
    long limit = format == SheetFormat.XLSX ? WorkbookWriter.MOST_ROWS : Long.MAX_VALUE - 1;
    rows = reader.survey(mapping, selection, this::place);
    if (rows > limit) {
      throw SluiceException.invalid(
          String.format(
              Locale.ROOT,
              "A worksheet holds only %,d rows. Export fewer, by step, check or value, or to a .csv file",
              limit));
    }
    headings.addAll(Headings.AFTER);
    Stream.concat(Headings.BEFORE.stream(), Headings.AFTER.stream())
        .forEach(heading -> positions.put(heading, headings.indexOf(heading)));
  }

  /** Writes the sheet, and returns the number of its rows. */
  public long writeTo(OutputStream out) throws IOException {
    try (BackgroundWriter sheet = new BackgroundWriter(format.writer(out, headings))) {
      long written =
          reader.forEach(mapping, selection, 0, rows, row -> add(sheet, hidden.cover(row)));
      sheet.finish();
      return written;
    }
  }

  private void add(SheetWriter sheet, ErrorRow row) {
    sheet.add(
        cells(row), row.faultyColumns().stream().map(this::position).collect(Collectors.toSet()));
  }

  /** Columns of different steps share a position if their names compare equal. */
  private void place(String column) {
    if (positions.containsKey(column) || hidden.hides(column)) {
      return;
    }
    if (Headings.isOwn(InputNames.normal(column))) {
      throw SluiceException.invalid(
          "The rows have a column '%s', which an export needs for itself. Use `sluice errors fix` for them"
              .formatted(column));
    }
    Optional<String> known = InputNames.find(headings, heading -> heading, column);
    if (known.isEmpty()) {
      headings.add(column);
    }
    positions.put(column, headings.indexOf(known.orElse(column)));
  }

  private int position(String column) {
    Integer position = positions.get(column);
    if (position == null) {
      throw new ConflictException("The rows changed while they were exported. Export them again");
    }
    return position;
  }

  private List<@Nullable String> cells(ErrorRow row) {
    List<@Nullable String> cells = new ArrayList<>(Collections.nCopies(headings.size(), null));
    row.values().forEach((column, value) -> cells.set(position(column), value));
    BiConsumer<String, @Nullable String> own =
        (heading, value) -> cells.set(position(heading), value);
    own.accept(Headings.ID, Long.toString(row.id()));
    own.accept(Headings.REASONS, row.why());
    own.accept(Headings.STEP, row.step());
    own.accept(Headings.SOURCE, row.source());
    own.accept(Headings.REVISION, Headings.revision(mapping, row));
    return cells;
  }
}
