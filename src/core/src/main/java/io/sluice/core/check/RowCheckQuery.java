package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Workspace;
import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Range;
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
  private static final int SHORT_TEXT = 255;

  private final JudgedRows delta;
  private final PlannedStep load;
  private final Match match;
  private final RuleQuery checks;
  private final String rows;
  private final Refusals refusals;
  private final Asides asides;

  /**
   * Prepares the pass.
   *
   * @param thorough false leaves out the checks that the database makes itself
   */
  public RowCheckQuery(
      JudgedRows delta, Match match, Refusals refusals, Asides asides, boolean thorough) {
    this.delta = delta;
    this.load = delta.load();
    this.match = match;
    this.checks = new RuleQuery(load.dialect(), load.checks(), thorough);
    this.rows =
        new EffectiveRows(load, match, asides).checked(new MappedRows(load).relation(), refusals);
    this.refusals = refusals;
    this.asides = asides;
  }

  /** The unique keys that are checked. */
  public List<Unique> uniques() {
    return checks.uniques();
  }

  /** Fills the delta, and returns the unique keys on which any rows are twins. */
  List<Unique> run(Session session, Range staged, boolean afterCommits) {
    Workspace workspace = load.dialect().workspace();
    List<Unique> twinned = new ArrayList<>();
    for (Unique unique : uniques()) {
      if (unique.betweenRows()
          && workspace.groupingBySort(
                  session, () -> twins(unique).fill(session, twinsQuery(unique)))
              > 0) {
        twinned.add(unique);
      }
    }
    boolean mayMeetTarget =
        uniques().stream().anyMatch(Unique::againstTarget)
            && session.exists(load.target() + " sl_target");
    String query = query(twinned, afterCommits, mayMeetTarget);
    List<String> searched = new ArrayList<>(load.checks().parents());
    twinned.forEach(unique -> searched.add(checks.joinedTwins(unique, twins(unique).toString())));
    for (String part : searched) {
      query =
          query.replace(
              part, workspace.searchedBy(session, part, staged.last() - staged.first() + 1));
    }
    delta.table().fillFor(session, staged, query);
    return twinned;
  }

  /** The values of a unique key that several rows have. */
  public String twinsQuery(Unique unique) {
    List<String> columns = new ArrayList<>(unique.values());
    columns.add(unique.applies());
    return checks.twins(
        unique,
        new EffectiveRows(load, unique.updateKey() ? match.forKeysAlone() : match, asides)
            .withOnly(columns, new MappedRows(load).relation(), refusals),
        isShort(unique));
  }

  /** Whether a sort that looks only at the start of a long value still brings twins together. */
  private boolean isShort(Unique unique) {
    List<String> columns = unique.rule().columns();
    return load.quoted(columns).containsAll(unique.parts())
        && columns.stream()
            .map(column -> load.plan().target().column(column).type())
            .allMatch(
                type ->
                    type.kind().isNumber()
                        || type.kind().hasDate()
                        || (type.kind() == SqlType.Kind.TEXT
                            && type.size() > 0
                            && type.size() <= SHORT_TEXT));
  }

  /** The rows of the delta, where none is a twin or has been written. */
  public String query() {
    return query(List.of(), /* afterCommits= */ false, /* mayMeetTarget= */ true);
  }

  private String query(List<Unique> twinned, boolean afterCommits, boolean mayMeetTarget) {
    List<Rule> rules = checks.rowRules();
    uniques().forEach(unique -> rules.add(certainClash(unique)));
    rules.add(load.checks().refused());
    String bad = Sql.or(SystemColumn.FAULTS.isSet(), Rule.anyBroken(rules));
    // A plain insert or update is in the delta only to be written.
    String remarkable = delta.whole() ? Sql.TRUE : isRemarkable(bad);
    Texts texts = load.texts();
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
            Sql.when(afterCommits ? "sl_written is null" : Sql.TRUE, SystemColumn.ROW.sql()),
            load.conversions().literal("0", load.conversions().bigint()),
            texts.none(),
            Sql.when(bad, texts.concat(SystemColumn.FAULTS.sql(), checks.faults(rules))),
            Sql.list(kept()),
            Sql.when(remarkable, load.keys().rowKey()),
            Sql.when(bad, texts.concat(SystemColumn.REASONS.sql(), checks.reasons(rules))),
            withOtherRows(twinned, afterCommits, mayMeetTarget),
            Sql.or(match.isNotable(), remarkable));
  }

  /** The rows, with what they share with each other and with the target's. */
  private String withOtherRows(List<Unique> twinned, boolean afterCommits, boolean mayMeetTarget) {
    TargetJoins target = new TargetJoins(load, match.identity(), rows);
    List<String> added = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (Unique unique : uniques()) {
      added.add(
          twinned.contains(unique)
              ? checks.joinTwins(unique, twins(unique).toString(), joins)
              : Sql.FALSE + " as " + unique.twinned());
      added.add(mayMeetTarget ? target.owner(unique, joins) : target.noOwner(unique));
    }
    load.checks().selfReferences().forEach(reference -> added.add(target.parent(reference, joins)));
    if (afterCommits) {
      joins.add(
          "left join (select sl_row as sl_written from %s) written on sl_written = sl_row"
              .formatted(Judge.written(load)));
      added.add("sl_written");
    }
    return checks.over(rows, added, joins);
  }

  /** The key's rule, for the clashes that no verdict on another row can resolve. */
  private Rule certainClash(Unique unique) {
    String taken = unique.owner() + " is not null";
    return unique
        .rule()
        .where(
            Sql.or(
                load.lastWins() ? Sql.FALSE : unique.twinned(),
                match.identity().isEmpty() ? taken : Sql.FALSE),
            "case when %s then %s else %s end"
                .formatted(taken, unique.takenMessage(), unique.rule().message()));
  }

  private String isRemarkable(String bad) {
    List<String> wanted = new ArrayList<>();
    uniques()
        .forEach(
            unique -> wanted.addAll(List.of(unique.twinned(), unique.owner() + " is not null")));
    wanted.addAll(
        List.of(
            bad,
            SystemColumn.ASIDE.isSet(),
            SystemColumn.ERROR_ID.isSet(),
            SystemColumn.DELETE.sql()));
    return Sql.or(wanted);
  }

  /** What the later checks and the write read. */
  private List<String> kept() {
    List<String> kept = new ArrayList<>();
    for (Unique unique : uniques()) {
      kept.addAll(unique.values());
      kept.addAll(List.of(unique.applies(), unique.twinned(), unique.owner()));
    }
    for (SelfReference reference : load.checks().selfReferences()) {
      kept.addAll(reference.wanted());
      kept.addAll(reference.offered());
      kept.add(reference.parent());
    }
    kept.addAll(load.transform().written());
    kept.addAll(match.kept());
    load.unit().ifPresent(unit -> kept.addAll(HeldUnits.columns()));
    return kept;
  }

  private WorkTable twins(Unique unique) {
    return load.table("twins" + unique.rule().number());
  }
}
