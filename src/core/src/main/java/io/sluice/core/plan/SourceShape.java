package io.sluice.core.plan;

import io.sluice.core.database.Column;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * What the planner knows of a step's source.
 *
 * @param lacking columns that the source has, but none of the rows to be loaded
 * @param feeds whether, upstream of the step, the first column went into the second
 */
public record SourceShape(
    Kind kind, List<Column> columns, Set<String> lacking, BiPredicate<String, String> feeds) {

  public static SourceShape of(Kind kind, List<Column> columns) {
    return new SourceShape(kind, columns, Set.of(), (column, derived) -> false);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** How its values arrive. */
  public enum Kind {
    /** As text without types, but for those that the mapping declares. */
    FILE,
    /** As text, with the types that the columns have there. */
    OTHER_DATABASE,
    /** By SQL within the target's database. */
    SAME_DATABASE
  }
}
