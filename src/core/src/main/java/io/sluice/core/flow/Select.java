package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query in the form of a {@link Relation}.
 *
 * @param passed for each column that is one of the leading input's, unchanged, the name it has
 *     there
 * @param whole the relation that it gives just as it is, which then needs no copy
 */
record Select(
    List<String> names,
    List<Tag> tags,
    Map<String, String> passed,
    String query,
    @Nullable Relation whole) {

  static Select of(Relation rows) {
    return new Select(
        rows.columns().stream().map(Column::name).toList(),
        rows.tags(),
        Map.of(),
        "select * from " + rows.as("w"),
        rows);
  }

  /** The rows of queries that have the same columns. */
  static Select union(List<Select> parts) {
    return parts
        .get(0)
        .as(parts.stream().map(Select::query).collect(Collectors.joining(" union all ")));
  }

  /** Another query with the same columns. */
  Select as(String other) {
    return new Select(names, tags, passed, other, null);
  }

  Relation view(List<Column> columns) {
    return new Relation("(" + query + ")", columns, tags);
  }

  /** The columns that it gives, or that a table made from it has. */
  List<Column> describe(Session session) {
    if (whole != null) {
      return whole.columns();
    }
    List<Column> described = session.dialect().catalog().describe(session, query);
    return IntStream.range(0, names.size())
        .mapToObj(index -> new Column(names.get(index), described.get(index).type()))
        .toList();
  }
}
