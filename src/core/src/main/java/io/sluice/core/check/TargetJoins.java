package io.sluice.core.check;

import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.List;

/**
 * Finds the target rows that bear on a row of the step: the one that has its unique values, and its
 * parent.
 *
 * @param identity see {@link Match#identity}
 * @param rows the relation of the step's rows
 */
record TargetJoins(PlannedStep load, List<MappedColumn> identity, String rows) {
  /** Adds the join, and returns the column {@link Unique#owner}. */
  String owner(Unique unique, List<String> joins) {
    if (!unique.againstTarget() || stays().equals(Sql.FALSE)) {
      return noOwner(unique);
    }
    String alias = "sl_owners" + unique.rule().number();
    joins.add(
        new TargetRows(load)
            .join(
                alias,
                unique.parts(),
                Sql.and(unique.predicate(), stays()),
                unique.enforced(),
                keyColumns(alias),
                unique.values(),
                rows));
    String itself =
        identity.isEmpty()
            ? Sql.FALSE
            : Sql.and(alias + ".sl_rows = 1", Sql.equal(key(alias), load.keys().values()));
    return Sql.when(
            Sql.and(TargetRows.found(alias), Sql.not(itself), unique.applies()), keyText(alias))
        + " as "
        + unique.owner();
  }

  /** The same column, where no target row can have the values. */
  String noOwner(Unique unique) {
    return load.texts().none() + " as " + unique.owner();
  }

  /** Adds the join, and returns the column {@link SelfReference#parent}. */
  String parent(SelfReference reference, List<String> joins) {
    if (stays().equals(Sql.FALSE)) {
      return load.texts().none() + " as " + reference.parent();
    }
    String alias = "sl_elders" + reference.rule().number();
    joins.add(
        new TargetRows(load)
            .join(
                alias,
                load.quoted(reference.parentColumns()),
                stays(),
                reference.parentsUnique(),
                keyColumns(alias),
                reference.wanted(),
                rows));
    return Sql.when(TargetRows.found(alias), keyText(alias)) + " as " + reference.parent();
  }

  private String stays() {
    return Sql.not(load.cleared());
  }

  /** The columns that carry a joined row's update key. */
  private List<String> keyColumns(String alias) {
    return Sql.named(load.quoted(load.keys().names()), key(alias));
  }

  private List<String> key(String alias) {
    return Sql.numbered(alias + "_key", load.keys().columns().size());
  }

  /** The update key of the joined row as text; empty where it has none, or there are several. */
  private String keyText(String alias) {
    Texts texts = load.texts();
    if (identity.isEmpty()) {
      return texts.literal("");
    }
    String text =
        texts.keyOf(key(alias), identity.stream().map(filled -> filled.column().type()).toList());
    return "coalesce(%s, %s)".formatted(Sql.when(alias + ".sl_rows = 1", text), texts.literal(""));
  }
}
