package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.plan.Layers;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/**
 * The one pass that judges every row, compares it with the target, and fills the {@link
 * JudgedRows}. What depends on the verdicts on other rows is left to {@link Conflicts}.
 */
public final class RowCheckQuery {
  private final JudgedRows delta;
  private final PlannedStep load;
  private final Checks checks;
  private final boolean thorough;
  private final String rows;

  /**
   * Prepares the pass.
   *
   * @param thorough false leaves out the checks that the database makes itself
   */
  public RowCheckQuery(JudgedRows delta, Refusals refusals, Asides asides, boolean thorough) {
    this.delta = delta;
    this.load = delta.load();
    this.checks = load.plan().checks();
    this.thorough = thorough;
    this.rows = new EffectiveRows(load, asides).checked(new MappedRows(load).relation(), refusals);
  }

  /** The unique keys that are checked. */
  public List<Unique> uniques() {
    return checks.uniques().stream().filter(unique -> isChecked(unique.rule())).toList();
  }

  /** Fills the delta, and returns the unique keys on which any rows are twins. */
  List<Unique> run(Session session, boolean afterCommits) {
    List<Unique> twinned = new ArrayList<>();
    for (Unique unique : uniques()) {
      if (unique.betweenRows()
          && load.dialect()
                  .workspace()
                  .groupingBySort(session, () -> twins(unique).fill(session, twinsQuery(unique)))
              > 0) {
        twinned.add(unique);
      }
    }
    delta.table().fill(session, query(twinned, afterCommits));
    return twinned;
  }

  /** The values of a unique key that several rows have. */
  public String twinsQuery(Unique unique) {
    return "select %1$s from %2$s r\nwhere %3$s group by %1$s having count(*) > 1"
        .formatted(Sql.list(unique.values()), rows, unique.applies());
  }

  /** The rows of the delta. */
  public String query(List<Unique> twinned, boolean afterCommits) {
    List<String> added = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    List<Rule> rules = new ArrayList<>(checks.rowRules().stream().filter(this::isChecked).toList());
    for (Unique unique : uniques()) {
      added.add(
          twinned.contains(unique)
              ? joinTwins(unique, joins)
              : Sql.FALSE + " as " + unique.twinned());
      added.add(
          unique.againstTarget() && !load.clears()
              ? joinOwner(unique, joins)
              : load.texts().none() + " as " + unique.owner());
      String taken = unique.owner() + " is not null";
      wanted.addAll(List.of(unique.twinned(), taken));
      kept.addAll(unique.values());
      kept.addAll(List.of(unique.applies(), unique.twinned(), unique.owner()));
      String certain =
          Sql.or(
              load.lastWins() ? Sql.FALSE : unique.twinned(),
              load.incremental() ? Sql.FALSE : taken);
      rules.add(
          unique
              .rule()
              .where(
                  certain,
                  "case when %s then %s else %s end"
                      .formatted(taken, unique.takenMessage(), unique.rule().message())));
    }
    for (SelfReference reference : checks.selfReferences()) {
      added.add(
          load.clears()
              ? load.texts().none() + " as " + reference.parent()
              : joinParent(reference, joins));
      kept.addAll(reference.wanted());
      kept.addAll(reference.offered());
      kept.add(reference.parent());
    }
    rules.add(checks.refused());
    String position = "sl_row";
    if (afterCommits) {
      joins.add(
          "left join (select sl_row as sl_written from %s) written on sl_written = sl_row"
              .formatted(Judge.written(load)));
      added.add("sl_written");
      position = Sql.when("sl_written is null", "sl_row");
    }
    Texts texts = load.texts();
    String bad = Sql.or("sl_faults is not null", Rule.anyBroken(rules));
    wanted.addAll(List.of(bad, "sl_aside is not null", "sl_error_id is not null", "sl_delete"));
    // A plain insert or update is in the delta only to be written.
    String remarkable = delta.whole() ? Sql.TRUE : Sql.or(wanted);
    kept.addAll(load.plan().transform().written());
    load.unit().ifPresent(unit -> kept.addAll(HeldUnits.columns()));
    // The verdict's columns come first, where the later scans reach them soonest.
    return """
        select sl_row, %s as sl_seq, %s as sl_level, sl_error_id, sl_action, sl_aside, %s as sl_fate,
          %s as sl_faults,
          %s, sl_rank, sl_delete, sl_line_key,
          %s as sl_key,
          %s as sl_reasons
        from (%s) r
        where %s"""
        .formatted(
            position,
            load.dialect().conversions().literal("0", load.dialect().conversions().bigint()),
            texts.none(),
            Sql.when(
                bad,
                texts.concat(
                    "sl_faults", Rule.collect(rules, texts, rule -> texts.literal(rule.mark())))),
            Sql.list(kept),
            Sql.when(remarkable, load.plan().keys().rowKey()),
            Sql.when(
                bad,
                texts.concat("sl_reasons", Rule.collect(rules, texts, rule -> rule.reason(texts)))),
            new Layers(
                    checks.layers().alias(),
                    List.of(new Layers.Layer(added, joins, false)),
                    List.of())
                .over(rows, load.syntax()),
            Sql.or(
                load.incremental() ? "sl_action <> " + delta.usual().sql() : Sql.FALSE,
                remarkable));
  }

  private String joinTwins(Unique unique, List<String> joins) {
    String alias = "sl_twins" + unique.rule().number();
    List<String> shared = Sql.numbered(alias + "_", unique.parts().size());
    joins.add(
        "left join (select %s from %s) %s on %s"
            .formatted(
                Sql.list(Sql.named(unique.values(), shared)),
                twins(unique),
                alias,
                Sql.equal(shared, unique.values())));
    return "(%s is not null and %s is true) as %s"
        .formatted(shared.get(0), unique.applies(), unique.twinned());
  }

  private String joinOwner(Unique unique, List<String> joins) {
    TargetRows target = new TargetRows(load);
    String alias = "sl_owners" + unique.rule().number();
    joins.add(
        target.join(
            alias,
            unique.parts(),
            unique.predicate(),
            unique.enforced(),
            target.keyColumns(alias),
            unique.values(),
            rows));
    String itself =
        load.incremental()
            ? Sql.and(
                alias + ".sl_rows = 1", Sql.equal(target.key(alias), load.plan().keys().values()))
            : Sql.FALSE;
    return Sql.when(
            Sql.and(TargetRows.found(alias), Sql.not(itself), unique.applies()),
            target.keyText(alias))
        + " as "
        + unique.owner();
  }

  private String joinParent(SelfReference reference, List<String> joins) {
    TargetRows target = new TargetRows(load);
    String alias = "sl_elders" + reference.rule().number();
    List<String> parts = reference.parentColumns().stream().map(load.syntax()::quote).toList();
    joins.add(
        target.join(
            alias,
            parts,
            Sql.TRUE,
            reference.parentsUnique(),
            target.keyColumns(alias),
            reference.wanted(),
            rows));
    return Sql.when(TargetRows.found(alias), target.keyText(alias)) + " as " + reference.parent();
  }

  private boolean isChecked(Rule rule) {
    return thorough || !rule.repeatsDatabase();
  }

  private WorkTable twins(Unique unique) {
    return load.table("twins" + unique.rule().number());
  }
}
