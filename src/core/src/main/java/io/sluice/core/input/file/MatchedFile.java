package io.sluice.core.input.file;

import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One file of a source, with its fields matched to the source's columns. */
final class MatchedFile {
  private final SourceFile whole;
  private final SourceFile file;
  private final FileTable table;
  private final int earlierColumns;
  private final List<String> keys = new ArrayList<>();
  private final Map<Integer, Integer> fieldsByColumn = new HashMap<>();

  /**
   * Adds the columns that no earlier file had to {@code columns}.
   *
   * @param apart normal names, of which no two are one column whatever their letters and digits
   */
  MatchedFile(
      SourceFile whole, SourceFile file, FileTable table, List<String> columns, Set<String> apart) {
    this.whole = whole;
    this.file = file;
    this.table = table;
    this.earlierColumns = columns.size();
    InputNames.Pairs pairs =
        InputNames.pair(
            table.names().stream().filter(name -> !name.isBlank()).distinct().toList(), columns);
    pairs.doubts().values().stream()
        .findFirst()
        .ifPresent(
            names -> {
              throw file.fault(
                  "%s have the same letters and digits, so it is unclear which of its columns are those of the files before it. Spell them alike in all files."
                      .formatted(InputNames.quoted(names)));
            });
    Map<String, Integer> positions = new HashMap<>();
    columns.forEach(name -> positions.put(InputNames.normal(name), positions.size()));
    for (int field = 0; field < table.names().size(); field++) {
      String name = table.names().get(field);
      String known = InputNames.normal(pairs.partners().getOrDefault(name, name));
      keys.add(
          apart.contains(known) && apart.contains(InputNames.normal(name))
              ? InputNames.normal(name)
              : known);
      if (keys.get(field).isEmpty()) {
        continue;
      }
      int column = positions.computeIfAbsent(keys.get(field), key -> columns.size());
      if (column == columns.size()) {
        columns.add(name);
      }
      Integer earlier = fieldsByColumn.put(column, field);
      if (earlier != null) {
        throw file.fault(
            "the header has the name '%s' twice, as columns %s and %s. Rename one, or name the"
                    .formatted(table.names().get(field), earlier + 1, field + 1)
                + " columns yourself with `header: false`, `names` and `skip`.");
      }
    }
    if (columns.size() > FileLimits.COLUMNS) {
      throw FileLimits.tooManyColumns(file);
    }
  }

  /** The file that was found, of which this may be a sheet or an entry. */
  SourceFile whole() {
    return whole;
  }

  SourceFile file() {
    return file;
  }

  FileTable table() {
    return table;
  }

  /** How many columns the source had before this file. */
  int earlierColumns() {
    return earlierColumns;
  }

  /** The field that holds a column of the source; -1 if this file lacks it. */
  int field(int column) {
    return fieldsByColumn.getOrDefault(column, -1);
  }

  /** The normal form of the name that a field's column has in the source. */
  String key(int field) {
    return keys.get(field);
  }

  boolean hasAny(Set<String> bareNames) {
    return keys.stream()
        .anyMatch(key -> !key.isEmpty() && bareNames.contains(InputNames.bare(key)));
  }

  boolean sharesColumnWith(MatchedFile other) {
    return other.fieldsByColumn.keySet().stream().anyMatch(fieldsByColumn::containsKey);
  }
}
