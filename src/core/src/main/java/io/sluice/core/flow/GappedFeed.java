package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of files that differ in their columns, each with the hidden column of {@link FileGaps}.
 */
record GappedFeed(Feed files, Map<String, Set<String>> lackedByFile, SqlType text) implements Feed {
  /** The feed as it is, if all files have all columns. */
  static Feed of(Feed files, Map<String, Set<String>> lackedByFile, SqlType text) {
    return lackedByFile.values().stream().allMatch(Set::isEmpty)
        ? files
        : new GappedFeed(files, lackedByFile, text);
  }

  @Override
  public List<Column> columns() {
    return withHidden(files.columns());
  }

  @Override
  public List<Column> sent() {
    return withHidden(files.sent());
  }

  @Override
  public void send(Sink sink) {
    Map<String, String> gaps = new HashMap<>();
    lackedByFile.forEach((file, lacked) -> gaps.put(file, Json.write(new TreeSet<>(lacked))));
    files.send(
        (values, file, line) -> {
          @Nullable String[] row = Arrays.copyOf(values, values.length + 1);
          row[values.length] = gaps.get(file);
          sink.add(row, file, line);
        });
  }

  @Override
  public String place(long row, @Nullable String file, long line) {
    return files.place(row, file, line);
  }

  private List<Column> withHidden(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(new Column(FileGaps.HIDDEN, text))).toList();
  }
}
