package io.sluice.core.plan;

import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a mapped row. The checks see the row as it would stand in the target, under the
 * target's own column names.
 *
 * @param layers add what the rules below need, to rows that have those names
 * @param rowRules the rules that one row breaks by itself
 * @param parents the queries, within the layers' joins, among whose rows a reference is looked for
 * @param refused the rule for rows that the write was found to refuse
 * @param complete false where a constraint has been left to the database
 * @param reads the only columns that they see of a wide target; null where they see all
 */
public record Checks(
    Layers layers,
    List<Rule> rowRules,
    List<Unique> uniques,
    List<SelfReference> selfReferences,
    List<String> parents,
    Rule refused,
    boolean complete,
    @Nullable Set<String> reads) {

  // A plan that an earlier Sluice stored names no parents.
  public Checks {
    parents = Objects.requireNonNullElse(parents, List.of());
  }

  /** Whether rows may break a unique key of the target for a while, as they swap its values. */
  public boolean allowsSwaps() {
    return uniques.stream().anyMatch(unique -> unique.enforced() && unique.deferred());
  }

  /**
   * A unique key. The layers add its {@link #values}, and {@link #applies}.
   *
   * @param rule with the message for rows of the step that share the values
   * @param takenMessage for a row that shares them with a target row
   * @param parts SQL over the target's column names
   * @param predicate the rows to which it applies
   * @param enforced whether the target itself keeps the values unique
   * @param updateKey whether it is the update key
   * @param deferred whether it need hold only once all rows are written
   */
  public record Unique(
      Rule rule,
      String takenMessage,
      List<String> parts,
      String predicate,
      boolean enforced,
      boolean updateKey,
      boolean betweenRows,
      boolean againstTarget,
      boolean deferred) {

    public List<String> values() {
      return Sql.numbered("sl_u" + rule.number() + "_", parts.size());
    }

    public String applies() {
      return "sl_applies" + rule.number();
    }

    /** Whether another row of the step has the same values. */
    public String twinned() {
      return "sl_twinned" + rule.number();
    }

    /** The key of the other target row that has the same values, if there is one. */
    public String owner() {
      return "sl_owner" + rule.number();
    }
  }

  /**
   * A foreign key whose parent may be a row of the same step. The layers add {@link #wanted} and
   * {@link #offered}.
   */
  public record SelfReference(Rule rule, List<String> parentColumns, boolean parentsUnique) {

    /** The values that the row's parent must have. */
    public List<String> wanted() {
      return Sql.numbered("sl_wants" + rule.number() + "_", parentColumns.size());
    }

    /** The values that the row has for its children. */
    public List<String> offered() {
      return Sql.numbered("sl_offers" + rule.number() + "_", parentColumns.size());
    }

    /** The key of its parent in the target, if that is there. */
    public String parent() {
      return "sl_parent" + rule.number();
    }
  }
}
