package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The checks whose outcome depends on the verdicts on other rows. One rejection can bring another
 * row of its key into play, so they are repeated until nothing changes.
 */
final class Conflicts {
  /** Rows that decide each other's clashes would go round for ever. They stay rejected. */
  private static final int MOST_ACQUITTALS = 5;

  private final JudgedRows delta;
  private final PlannedStep load;
  private final List<Unique> uniques;
  private final List<Unique> twinned;
  private final Optional<Unique> twinnedKey;
  private final KeyQueues lines;
  private final boolean hasMissing;
  private final boolean rowsCanYield;
  private int acquittals;

  Conflicts(
      JudgedRows delta,
      Match match,
      List<Unique> uniques,
      List<Unique> twinned,
      KeyQueues lines,
      boolean hasMissing) {
    this.delta = delta;
    this.load = delta.load();
    this.uniques = uniques;
    this.twinned = twinned;
    this.twinnedKey = twinned.stream().filter(Unique::updateKey).findFirst();
    this.lines = lines;
    this.rowsCanYield = !match.identity().isEmpty();
    this.hasMissing = hasMissing;
  }

  /** Gives the verdicts, and returns the rows that take unique values from updates, if any do. */
  Optional<Handovers> resolve(Session session) {
    Handovers handovers = Handovers.find(session, delta, rowsCanYield ? uniques : List.of());
    if (load.lastWins() && !load.plan().order().isEmpty()) {
      twinnedKey.ifPresent(key -> lines.rejectTies(session, key));
    }
    boolean changed;

    do {
      if (load.hasSemanticKey()
          || (load.lastWins() && (twinnedKey.isPresent() || load.unit().isPresent()))) {
        lines.settle(session, twinnedKey);
      }
      // A row that the target refuses may hold later ones, and those then clash with no other.
      changed =
          handovers.rejectTaken(session, this::isRemoved, twinnedKey)
              || rejectShared(session)
              || (load.plan().referencesItself()
                  && new Ancestry(delta, this::isRemoved).rejectOrphans(session, twinnedKey))
              || new Kin(load).rejectOrphans(session, delta)
              || handovers.rejectSwaps(session);
    } while (changed
        || (load.hasSemanticKey() && acquittals++ < MOST_ACQUITTALS && acquit(session)));
    // A later call follows the holding of units, whose causes must stand.
    acquittals = MOST_ACQUITTALS;
    if (load.step().deleteWhen() != null || load.deletesMissing()) {
      orderDeletes(session);
    }
    return Optional.of(handovers).filter(found -> found.any(session, found.uniques()));
  }

  private boolean rejectShared(Session session) {
    long rejected = 0;
    for (Unique unique : uniques) {
      if (load.lastWins() && !unique.updateKey() && twinned.contains(unique)) {
        rejected += delta.reject(session, unique.rule(), sharers(unique));
      }
    }
    return rejected > 0;
  }

  /**
   * A held row clashes with none, so a row that was rejected for sharing with one is valid again.
   */
  private boolean acquit(Session session) {
    long acquitted = 0;
    for (Unique unique : twinned) {
      if (!unique.updateKey()) {
        acquitted += delta.acquit(session, unique.rule(), sharers(unique));
      }
    }
    return acquitted > 0;
  }

  /** The rows in play that share the values with a row of another key. */
  private String sharers(Unique unique) {
    String identity =
        "coalesce(sl_key, %s)"
            .formatted(
                load.conversions().asText(SystemColumn.ROW.sql(), load.conversions().bigint()));
    return """
        select sl_row as sl_hit from (
          select sl_row, min(%1$s) over (partition by %2$s) as sl_least, max(%1$s) over (partition by %2$s) as sl_greatest
          from %3$s where %4$s and sl_fate is null) sharing
        where sl_least <> sl_greatest"""
        .formatted(identity, Sql.list(unique.values()), delta.table(), unique.twinned());
  }

  /** That the step deletes the target row with this key. */
  private String isRemoved(String key) {
    return Sql.or(
        hasMissing
            ? "%s in (select sl_key from %s)".formatted(key, Missing.table(load))
            : Sql.FALSE,
        load.step().deleteWhen() == null
            ? Sql.FALSE
            : "%s in (select gone.sl_key from %s gone where %s)"
                .formatted(key, delta.table(), Verdict.isAny(Verdict.DELETE)));
  }

  /** Deletes that cannot all go first still do so where they free a unique value. */
  private void orderDeletes(Session session) {
    if (load.plan().referencesItself()) {
      session.execute(
          "update %s set sl_level = %d where %s"
              .formatted(delta.table(), JudgedRows.LATE, Verdict.isAny(Verdict.DELETE)));
    }
    if (!load.plan().referencesItself() && !load.resumes()) {
      return;
    }
    for (Unique unique : uniques) {
      String frees =
          "sl_key in (select heir.%s from %s heir where %s)"
              .formatted(
                  unique.owner(), delta.table(), Verdict.isAny(Verdict.INSERT, Verdict.UPDATE));
      delta.update(
          session,
          Map.of(SystemColumn.LEVEL.sql(), Integer.toString(JudgedRows.EARLY)),
          delta.hits(Sql.and(Verdict.isAny(Verdict.DELETE), frees)));
      if (hasMissing) {
        session.execute(
            "update %s set sl_level = %d where %s"
                .formatted(Missing.table(load), JudgedRows.EARLY, frees));
      }
    }
  }
}
