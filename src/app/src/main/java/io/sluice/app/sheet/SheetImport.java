package io.sluice.app.sheet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Batch;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.errorstack.edits.EditPreview;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.SourceFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies an edited export: changed cells are fixes, and {@code discard} in the action column
 * closes a row. Rows and columns that were deleted from the sheet are left alone.
 */
public final class SheetImport {

  private final Mapping mapping;
  private final String name;
  private final FileSource source;

  private final AddedColumns added;

  /** What an import would do. */
  public record ImportPreview(@JsonUnwrapped EditPreview edit, List<String> ignored) {}

  /** A row of the sheet: Sluice's own cells by heading, and the others by column. */
  private record Line(
      long number,
      long id,
      Map<String, @Nullable String> own,
      Map<String, @Nullable String> values) {}

  /**
   * Reads nothing yet.
   *
   * @param name the file as its user knows it, which ends as {@code file} does
   * @param encoding of a {@code .csv} file
   */
  public SheetImport(Mapping mapping, String name, Path file, Charset encoding) {
    SheetFormat.of(name);
    if (!Files.isRegularFile(file)) {
      throw SluiceException.invalid("There is no file " + name);
    }
    this.mapping = mapping;
    this.name = name;
    this.added = new AddedColumns(name);
    this.source =
        new FileSource(
            List.of(new SourceFile(name, file)),
            FileFormats.builtIn(Source.File.exported(name, encoding)),
            List.of(Headings.ID, Headings.ACTION, Headings.REASONS, Headings.REVISION));
  }

  /** Applies the whole sheet, or nothing. */
  public Editing.Outcome applyWith(ErrorEditor editor) {
    return readInto(editor::edit);
  }

  /** What applying it would do. It is refused for the same reasons. */
  public ImportPreview previewWith(ErrorEditor editor) {
    return new ImportPreview(readInto(editor::preview), ignored());
  }

  /** Once it is read: the headings of the columns that were added to it. */
  public List<String> ignored() {
    return added.ignored();
  }

  private <T> T readInto(Function<Consumer<Editing>, T> editor) {
    try {
      List<String> headings = headings();
      return editor.apply(editing -> apply(editing, headings));
    } catch (SluiceException e) {
      // A file that cannot be read ends a run in error, but here it is the user's input.
      boolean unreadable =
          e.kind() == SluiceException.Kind.FAILED && !(e instanceof DatabaseException);
      throw unreadable ? SluiceException.invalid(Advice.forSteward(e.getMessage())) : e;
    }
  }

  private List<String> headings() {
    List<String> headings =
        source.columns().stream()
            .map(column -> Objects.requireNonNullElse(Cells.read(column.name()), ""))
            .map(
                heading ->
                    Headings.isOwn(InputNames.normal(heading))
                        ? InputNames.normal(heading)
                        : heading)
            .toList();
    for (String needed : List.of(Headings.ID, Headings.REVISION)) {
      if (!headings.contains(needed)) {
        throw SluiceException.invalid(
            "%s has no column '%s'. Start from `sluice errors export`, and keep that column"
                .formatted(name, needed));
      }
    }
    return headings;
  }

  private void apply(Editing editing, List<String> headings) {
    Batch<Line> batch = new Batch<>(lines -> applyBatch(editing, lines));
    try (TextRows rows = source.open(List.of(), false)) {
      while (rows.next()) {
        Line line = line(rows, headings);
        batch.add(line, Batch.characters(line.values().values()));
      }
    }
    batch.flush();
    added.requireNoLostEdit();
  }

  private Line line(TextRows rows, List<String> headings) {
    if (rows.malformed() != null) {
      throw refusal(rows.line(), rows.malformed());
    }
    Map<String, @Nullable String> own = new HashMap<>();
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int column = 0; column < headings.size(); column++) {
      String heading = headings.get(column);
      (Headings.isOwn(heading) ? own : values).put(heading, Cells.read(rows.arrived(column)));
    }
    String id = word(own.get(Headings.ID));
    if (!id.matches("\\d{1,18}")) {
      throw refusal(
          rows.line(),
          "'%s' in %s is not the id of a row, and an import cannot add rows"
              .formatted(id, Headings.ID));
    }
    return new Line(rows.line(), Long.parseLong(id), own, values);
  }

  private void applyBatch(Editing editing, List<Line> batch) {
    Map<Long, List<Line>> lines = batch.stream().collect(Collectors.groupingBy(Line::id));
    Set<Long> unknown =
        Set.copyOf(
            editing.rows(
                lines.keySet(),
                row ->
                    lines
                        .getOrDefault(row.id(), List.of())
                        .forEach(line -> applyLine(editing, line, row))));
    for (Line line : batch) {
      if (unknown.contains(line.id())) {
        throw refusal(
            line.number(), "mapping '%s' has no error row %d".formatted(mapping.name(), line.id()));
      }
    }
  }

  private void requireCurrent(Line line, ErrorRow row) {
    if (!row.state().isOpen()) {
      throw stale(line, "row %d is %s, not open".formatted(row.id(), row.state().label()));
    }
    if (!word(line.own().get(Headings.REVISION)).equals(Headings.revision(mapping, row))) {
      throw stale(
          line,
          "row %d has changed since the export, or the export is not of mapping '%s'"
              .formatted(row.id(), mapping.name()));
    }
  }

  private void applyLine(Editing editing, Line line, ErrorRow row) {
    requireCurrent(line, row);
    String action = word(line.own().get(Headings.ACTION));
    switch (action) {
      case "discard" -> editing.discard(row);
      case "fix" -> editing.fix(row, changes(editing, line, editing.shown(row)), /* whole= */ true);
      case "" -> {
        Map<String, @Nullable String> changes = changes(editing, line, editing.shown(row));
        if (changes.isEmpty()) {
          editing.leave();
        } else {
          editing.fix(row, changes, /* whole= */ true);
        }
      }
      default ->
          throw refusal(
              line.number(),
              "%s must be discard, fix or blank, not '%s'".formatted(Headings.ACTION, action));
    }
  }

  private Map<String, @Nullable String> changes(Editing editing, Line line, ErrorRow row) {
    Map<String, @Nullable String> changes = new LinkedHashMap<>();
    line.values()
        .forEach(
            (column, value) -> {
              String exported = row.column(column).map(row.values()::get).orElse(null);
              if (added.ignores(editing, row, column, line.values())
                  || Cells.isUntouched(value, exported)) {
                return;
              }
              if (Cells.isCutShort(value)) {
                throw refusal(
                    line.number(),
                    "'%s' is too long for a cell and was cut short. Replace all of it, or use `sluice errors fix`"
                        .formatted(column));
              }
              changes.put(column, Cells.edited(value, exported));
            });
    return changes;
  }

  private static String word(@Nullable String cell) {
    return cell == null ? "" : cell.strip().toLowerCase(Locale.ROOT);
  }

  private SluiceException refusal(long line, String fault) {
    return SluiceException.invalid(
        "%s, line %d: %s. Nothing was imported".formatted(name, line, fault));
  }

  private ConflictException stale(Line line, String fault) {
    return new ConflictException(
        "%s is stale: %s (line %d). Nothing was imported. Export again, or delete that line"
            .formatted(name, fault, line.number()));
  }
}
