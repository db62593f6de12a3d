package io.sluice.core.database;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says about a table or view.
 *
 * @param primaryKey empty where there is none; it is also the first of {@code uniqueKeys}
 * @param referencedBy the foreign keys that point here, its own self-references included
 * @param hasHiddenRules whether a trigger, rule, exclusion constraint, partition bound, policy,
 *     generated column or anything else not described here may refuse or change a row
 * @param unwritable why Sluice cannot load it safely, and the remedy; null where it can
 */
public record TableShape(
    TableName name,
    List<TableColumn> columns,
    List<String> primaryKey,
    List<UniqueKey> uniqueKeys,
    List<Condition> conditions,
    List<ForeignKey> foreignKeys,
    List<ForeignKey> referencedBy,
    boolean hasHiddenRules,
    @Nullable String unwritable) {

  /**
   * A primary key, unique constraint or unique index.
   *
   * @param columns every column that the parts or the predicate read
   * @param parts SQL over unqualified column names: a quoted name, or an expression
   * @param predicate the rows that a partial index covers
   * @param deferrable whether it need hold only at the commit
   */
  public record UniqueKey(
      String name,
      List<String> columns,
      List<String> parts,
      @Nullable String predicate,
      boolean nullsClash,
      boolean deferrable) {
    public UniqueKey(
        String name,
        List<String> columns,
        List<String> parts,
        @Nullable String predicate,
        boolean nullsClash) {
      this(name, columns, parts, predicate, nullsClash, false);
    }
  }

  /** A CHECK of the table or of a column's domain, as SQL over unqualified column names. */
  public record Condition(String name, List<String> columns, String sql) {}

  /**
   * A foreign key.
   *
   * @param cascades whether deleting a parent deletes or changes its children
   */
  public record ForeignKey(
      String name,
      TableName child,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      boolean cascades) {

    public boolean referencesItself() {
      return child.equals(parent);
    }
  }

  public TableColumn column(String exactName) {
    return columns.stream()
        .filter(column -> column.name().equals(exactName))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " has no column " + exactName));
  }

  /** Whether no two rows have the same non-null values in these columns. */
  public boolean isUniqueOn(Collection<String> names, Syntax syntax) {
    List<String> quoted = names.stream().map(syntax::quote).toList();
    return uniqueKeys.stream()
        .anyMatch(key -> key.predicate() == null && quoted.containsAll(key.parts()));
  }
}
