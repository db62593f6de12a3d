package io.sluice.core.check;

import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Keys;
import io.sluice.core.sql.Sql;
import io.sluice.core.staging.Extract;
import io.sluice.core.step.Load;
import io.sluice.core.step.Range;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Gives every staged row its {@link Verdict}, in one transaction that changes only scratch tables.
 */
public final class Judge {
  private final Load load;
  private final Extract extract;
  private final boolean afterCommits;

  /**
   * Prepares to judge.
   *
   * @param afterCommits whether some rows are {@link #written}: they still bear on the others
   */
  public Judge(Load load, Extract extract, boolean afterCommits) {
    this.load = load;
    this.extract = extract;
    this.afterCommits = afterCommits;
  }

  /** The rows that a {@code resume} step had committed when it had to check again. */
  public static WorkTable written(Load load) {
    return load.table("written");
  }

  /** The delta of a load, before it is filled. */
  public static Delta delta(Load load, boolean afterCommits) {
    return new Delta(load, afterCommits || load.hasSemanticKey() || load.plan().referencesItself());
  }

  public Judgement judge(Session session, boolean thorough) {
    Refusals refusals = Refusals.read(session, load);
    new MappedRows(load).store(session, refusals);
    Optional<String> stack = load.errorStack(session).map(found -> found.sql(session));
    Optional<String> incomplete = load.deletesMissing() ? whyIncomplete(session) : Optional.empty();
    boolean deletesMissing = load.deletesMissing() && incomplete.isEmpty();
    BooleanSupplier fullExtract =
        () ->
            (deletesMissing && load.step().deleteWithin() == null)
                || (load.clears() && !load.takesUpOpenRows() && whyIncomplete(session).isEmpty());
    boolean replaces =
        load.newRowsSupersede()
            && stack.isPresent()
            && new Supersession(load, extract, stack.get()).find(session, fullExtract);
    long missing = deletesMissing ? new MissingRows(load).find(session, replaces) : 0;

    Delta delta = delta(load, afterCommits);
    Screen screen = new Screen(delta, refusals, replaces, thorough);
    List<Checks.Unique> twinned = screen.run(session, afterCommits);
    Optional<String> blockers =
        stack
            .filter(unused -> load.hasSemanticKey() && !load.takesUpOpenRows())
            .map(
                table ->
                    "(select line_key, row_key from %s where %s and batch <> %d)"
                        .formatted(table, ErrorState.IS_OPEN, extract.batch()));
    new Conflicts(delta, screen.uniques(), twinned, new Lines(delta, blockers), missing > 0)
        .resolve(session);
    boolean arranged = order(session, delta);

    List<Delta.Group> groups = delta.groups(session, extract, Range.ALL);
    return new Judgement(
        groups,
        thorough,
        delta.whole(),
        arranged,
        replaces,
        missing,
        incomplete.map(why -> "delete_missing deleted nothing, because " + why).orElse(null),
        afterCommits ? null : new Limits(load, groups, missing).passed(session).orElse(null));
  }

  private boolean order(Session session, Delta delta) {
    boolean arranges =
        load.plan().referencesItself()
            && (load.resumes() || !load.dialect().can(Dialect.Capability.PARENTS_IN_ANY_ORDER));
    if (arranges) {
      new WriteOrder(delta).arrange(session);
    } else if (load.plan().referencesItself()) {
      new WriteOrder(delta).afterInserts(session);
    }
    if (load.resumes()) {
      new MappedRows(load).index(session);
      delta.table().index(session, "sl_seq");
    }
    return arranges;
  }

  /** Why the new rows cannot be trusted to be all there are. */
  private Optional<String> whyIncomplete(Session session) {
    if (extract.read() == 0) {
      return Optional.of("the source has no rows");
    }
    Keys keys = load.plan().keys();
    String readable =
        Sql.and(Sql.noneNull(keys.values()), load.plan().transform().canJudge(keys.names()));
    return session.exists(
            "%s m where sl_error_id is null and %s"
                .formatted(new MappedRows(load).relation(), Sql.not(readable)))
        ? Optional.of("a row's key (%s) cannot be read".formatted(Sql.list(keys.names())))
        : Optional.empty();
  }
}
