package io.sluice.core.check;

import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Optional;

/**
 * Gives every staged row its {@link Verdict}, in one transaction that changes only scratch tables.
 */
public final class Judge {
  private final PlannedStep load;
  private final Extract extract;
  private final EarlierRows earlier;
  private final Match planned;
  private final boolean afterCommits;

  /**
   * Prepares to judge.
   *
   * @param afterCommits whether some rows are {@link #written}: they still bear on the others
   */
  public Judge(
      PlannedStep load, Extract extract, Match match, EarlierRows earlier, boolean afterCommits) {
    this.earlier = earlier;
    this.planned = match;
    this.load = load;
    this.extract = extract;
    this.afterCommits = afterCommits;
  }

  /** The rows that a {@code resume} step had committed when it had to check again. */
  public static WorkTable written(PlannedStep load) {
    return load.table("written");
  }

  /** The delta of a load, before it is filled. */
  public static JudgedRows delta(PlannedStep load, boolean afterCommits) {
    return new JudgedRows(
        load,
        afterCommits
            || load.hasSemanticKey()
            || load.unit().isPresent()
            || load.plan().referencesItself());
  }

  /** What one pass over the rows has found. */
  private record Findings(Asides asides, Missing missing, Optional<Handovers> handovers) {}

  public Judgement judge(Session session, boolean wantsThorough) {
    Refusals refusals = Refusals.read(session, load);
    new MappedRows(load).store(session, refusals);

    Match match = planned.prepared(session);
    boolean awaits = new MappedRows(load).anyAwaits(session);
    JudgedRows delta = awaits ? new JudgedRows(load, true) : delta(load, afterCommits);
    boolean seeksDiscards = earlier.mayHaveDiscards(session);
    // A discarded row must be found before the database refuses it.
    boolean thorough = wantsThorough || seeksDiscards;
    Findings findings = fill(session, delta, match, refusals, thorough, false);
    long discarded = 0;
    for (long more; seeksDiscards && (more = earlier.findDiscarded(session, delta)) > 0; ) {
      discarded += more;
      findings = fill(session, delta, match, refusals, thorough, true);
    }
    if (findings.handovers().isPresent() && load.resumes() && !delta.whole()) {
      // Rows can move to a later chunk only if the delta has them all.
      delta = new JudgedRows(load, true);
      findings = fill(session, delta, match, refusals, thorough, discarded > 0);
    }
    match.conclude(session, delta);
    boolean arranged =
        order(session, delta, findings.handovers(), awaits && new Kin(load).isSought());

    List<JudgedRows.Group> groups = delta.groups(session, extract, Range.ALL, match.usual());
    Missing missing = findings.missing();
    return new Judgement(
        groups,
        thorough,
        delta.whole(),
        arranged,
        findings.asides().replaced(),
        missing.rows(),
        discarded,
        missing.warning(),
        afterCommits ? null : new Limits(load, groups, missing).passed(session).orElse(null));
  }

  private Findings fill(
      Session session,
      JudgedRows delta,
      Match match,
      Refusals refusals,
      boolean thorough,
      boolean anyDiscarded) {
    Asides asides = new Asides(earlier.findReplaced(session, anyDiscarded), anyDiscarded);
    Missing missing = match.findMissing(session, extract, asides);

    RowCheckQuery screen = new RowCheckQuery(delta, match, refusals, asides, thorough);
    List<Checks.Unique> twinned = screen.run(session, extract.rows(), afterCommits);
    match.settle(session, delta, extract, earlier);
    Optional<String> leftOpen =
        load.takesUpOpenRows() ? Optional.empty() : Optional.of(earlier.leftOpen(session, asides));
    Conflicts conflicts =
        new Conflicts(
            delta,
            match,
            screen.uniques(),
            twinned,
            new KeyQueues(delta, leftOpen),
            missing.rows() > 0 && load.plan().softDelete() == null);
    Optional<HeldUnits> units = load.unit().map(unit -> new HeldUnits(delta, unit, leftOpen));
    Optional<Handovers> handovers;
    do {
      handovers = conflicts.resolve(session);
      new MalformedRows(load).supersedeEarlier(session, delta);
    } while (units.isPresent() && units.get().holdMore(session));
    return new Findings(asides, missing, handovers);
  }

  private boolean order(
      Session session, JudgedRows delta, Optional<Handovers> handovers, boolean hasKin) {
    boolean arranges =
        hasKin
            || handovers.isPresent()
            || (load.plan().referencesItself()
                && (load.resumes()
                    || load.transform().omits()
                    || !load.dialect().can(Dialect.Capability.PARENTS_IN_ANY_ORDER)));
    if (arranges) {
      new WriteOrder(delta).arrange(session, handovers);
    } else if (load.plan().referencesItself()) {
      new WriteOrder(delta).afterInserts(session);
    }
    if (load.resumes() && load.unit().isPresent()) {
      new UnitPlaces(delta).join(session, arranges || load.lastWins());
    }
    if (load.resumes()) {
      new MappedRows(load).index(session);
      delta.table().index(session, SystemColumn.SEQ.sql());
    }
    return arranges;
  }
}
