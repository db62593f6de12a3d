package io.sluice.core.plan;

import io.sluice.core.database.Column;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * What the planner knows of a step's source.
 *
 * @param lacking columns that some of the rows to be loaded do not have
 * @param feeds whether, upstream of the step, the first column went into the second
 * @param lost the last of the columns, which the source itself does not have
 */
public record SourceShape(
    Kind kind,
    List<Column> columns,
    Set<String> lacking,
    BiPredicate<String, String> feeds,
    List<Column> lost) {
  public SourceShape(
      Kind kind, List<Column> columns, Set<String> lacking, BiPredicate<String, String> feeds) {
    this(kind, columns, lacking, feeds, List.of());
  }

  /** The same, with columns at the end that only stored rows can have. */
  public SourceShape withLost(List<Column> gone) {
    return new SourceShape(
            kind, Stream.concat(columns.stream(), gone.stream()).toList(), lacking, feeds, gone)
        .alsoLacking(gone.stream().map(Column::name).toList());
  }

  public SourceShape alsoLacking(Collection<String> names) {
    Set<String> all = new HashSet<>(lacking);
    all.addAll(names);
    return new SourceShape(kind, columns, all, feeds, lost);
  }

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
