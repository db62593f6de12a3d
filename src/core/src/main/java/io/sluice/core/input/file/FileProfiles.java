package io.sluice.core.input.file;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.input.values.ColumnSpelling;
import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.FileColumn;
import io.sluice.core.input.values.FileColumn.Form;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.core.input.values.Reading;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileRecords;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads every row of some files once, to learn what their columns hold. */
final class FileProfiles {
  private final Source.File options;
  private final List<String> conditions;
  private final List<ColumnProfile> profiles;
  private final Map<Integer, SqlType> present = new HashMap<>();

  /**
   * Reads nothing yet.
   *
   * @param types those of the columns that have one already, by their names in the source
   */
  FileProfiles(
      Source.File options,
      List<String> conditions,
      List<Column> columns,
      Map<String, SqlType> types) {
    this.options = options;
    this.conditions = conditions;
    this.profiles =
        columns.stream().map(column -> new ColumnProfile(column.name(), columns.size())).toList();
    for (int column = 0; column < columns.size(); column++) {
      SqlType type = types.get(columns.get(column).name());
      if (type != null) {
        present.put(column, type);
      }
    }
  }

  List<ColumnProfile> of(List<MatchedFile> files) {
    files.forEach(this::read);
    return profiles;
  }

  private void read(MatchedFile file) {
    ColumnSpelling declared = FileSpellings.declared(options).of("");
    List<FileColumn> columns =
        IntStream.range(0, profiles.size())
            .mapToObj(
                column ->
                    new FileColumn(
                        profiles.get(column),
                        file.file(),
                        file.table().habit(),
                        declared,
                        present.get(column)))
            .toList();
    int[] fields = IntStream.range(0, profiles.size()).map(file::field).toArray();
    List<Reading> readings =
        present.entrySet().stream()
            .map(typed -> new Reading(typed.getKey(), typed.getValue()))
            .toList();
    try (DataRows rows = new DataRows(file, options, readings, conditions, new FileNotes())) {
      FileRecords records = rows.records();
      while (rows.next(0)) {
        for (int column = 0; column < fields.length; column++) {
          if (records.malformed() == null) {
            add(columns.get(column), records, fields[column]);
          } else if (fields[column] >= 0 && !present.containsKey(column)) {
            Optional.ofNullable(records.value(fields[column]))
                .ifPresent(columns.get(column)::addStray);
          }
        }
      }
    } catch (IOException e) {
      throw file.file().unreadable(e);
    }
    Set<DecimalMark> shown =
        columns.stream().flatMap(column -> column.shownMark().stream()).collect(Collectors.toSet());
    columns.forEach(column -> column.settle(shown));
  }

  private void add(FileColumn column, FileRecords records, int field) {
    String text = field < 0 ? null : records.value(field);
    if (text == null || options.nullText().contains(text)) {
      column.add(null, Form.TEXT, records.line());
    } else {
      Form untyped = records.isString(field) ? Form.STRING : Form.TEXT;
      column.add(text, records.isTyped(field) ? Form.TYPED : untyped, records.line());
    }
  }
}
