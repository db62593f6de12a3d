package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Workspace;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.run.SqlScript.Control;
import io.sluice.spi.yaml.Suggestions;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs a SQL step, {@code pre} or a {@code post} exactly once. SQL that cannot commit together with
 * the ledger runs at most once, until a person says otherwise.
 */
public final class SqlJob {
  private final Database database;
  private final RunDefinition run;
  private final Mapping mapping;
  private final SqlTask task;
  private final SqlTask.Written written;
  private final StepLog log;
  private final LocalDateTime startedAt;
  private final List<String> columns;
  private final Optional<RunState.Answered> earlier;
  private boolean committedSome;

  /**
   * What the job did.
   *
   * @param ran false in a dry run
   * @param row the first row of the last query of {@code pre}
   */
  public record Outcome(boolean ran, @Nullable Map<String, @Nullable Object> row) {}

  /** An earlier attempt began SQL that commits by itself, and did not record its end. */
  public static final class MayHaveRunException extends SluiceException {
    private static final long serialVersionUID = 1L;

    private final int attempt;

    private MayHaveRunException(String message, int attempt) {
      super(Kind.NEEDS_ATTENTION, message, null);
      this.attempt = attempt;
    }

    /** The attempt in doubt. */
    public int attempt() {
      return attempt;
    }
  }

  /**
   * @param columns those that conditions read from the row of {@code pre}, in lower case
   */
  public SqlJob(Database database, String runId, SqlTask task, List<String> columns) {
    this.columns = List.copyOf(columns);
    this.database = database;
    this.startedAt = database.now();
    this.run = database.read(session -> RunDefinition.read(session, runId));
    this.earlier = database.read(session -> earlierAnswer(new RunState(session, runId), task));
    this.mapping = RunMappings.of(run);
    this.task = task;
    this.written = task.in(mapping);
    this.log = new StepLog(runId, mapping.name(), task.name());
  }

  /**
   * Has the exceptions of {@link PhaseRunner#run}.
   *
   * @param acknowledged the attempt in doubt that a person has chosen to repeat, or 0
   * @param undecided see {@link Undecided}
   */
  public Outcome perform(
      long jobKey, int acknowledged, boolean undecided, Cancellation cancellation) {
    return new PhaseRunner(database)
        .run(
            new Job(run.runId(), task.name(), task.phase(), jobKey),
            Outcome.class,
            cancellation,
            attempt -> work(attempt, acknowledged, undecided),
            (session, message) -> {
              record(session, Status.ERROR, message);
              new RunState(session, run.runId()).partlyRan(task, committedSome);
            });
  }

  private static Optional<RunState.Answered> earlierAnswer(RunState state, SqlTask task) {
    return task.isStep()
        ? state
            .retakeOf(task.name())
            .map(
                done ->
                    new RunState.Answered(
                        new Outcome(done.earlier().status() != Status.SKIPPED, null), null))
        : state.answer(task);
  }

  private Outcome work(Attempt attempt, int acknowledged, boolean undecided) {
    if (earlier.isPresent()) {
      Outcome outcome = earlier.get().outcome();
      if (outcome == null) {
        throw SluiceException.failed(String.valueOf(earlier.get().failure()));
      }
      return attempt.finish(session -> outcome);
    }
    if (undecided) {
      throw SluiceException.failed(Undecided.MESSAGE);
    }
    int inDoubt = attempt.checkpoint(Integer.class).orElse(0);
    if (inDoubt != 0 && inDoubt != acknowledged) {
      throw new MayHaveRunException(
          "The SQL of %s (%s) commits by itself and was interrupted, so it may or may not have run. Check the database; then resume to run it again, or abort"
              .formatted(task, written.origin()),
          inDoubt);
    }
    attempt.stopIfRequested();
    if (run.request().mode().isDry()) {
      return attempt.finish(session -> new Outcome(false, null));
    }
    try {
      return execute(attempt);
    } catch (SluiceException e) {
      throw task.isStep()
          ? e
          : new SluiceException(
              e.kind(),
              "%s: %s failed: %s".formatted(written.origin(), task.phase(), e.getMessage()),
              e);
    }
  }

  private Outcome execute(Attempt attempt) {
    SqlScript script =
        SqlScript.of(
            database.read(session -> run.parameters().statement(session, written.sql())),
            database.dialect().syntax().lexicon());
    recordSkipped(attempt);
    if (script.fitsInTransaction(database.dialect().catalog())) {
      try {
        return attempt.finish(session -> succeed(session, statements(session, script, () -> {})));
      } catch (DatabaseException e) {
        if (e.failure() != Failure.NEEDS_OWN_TRANSACTION) {
          throw e;
        }
      }
    }
    attempt.commit(
        session -> {
          attempt.saveCheckpoint(session, attempt.number());
          record(session, Status.RUNNING, null);
          return true;
        });
    Outcome outcome =
        database.withoutTransaction(
            attempt.cancellation(),
            session -> statements(session, script, () -> committedSome = true));
    return attempt.finish(session -> succeed(session, outcome));
  }

  /**
   * Runs the script, and leaves no transaction of its own open.
   *
   * @param outsideTransaction runs after each statement that leaves none of the script's open
   */
  private Outcome statements(Session session, SqlScript script, Runnable outsideTransaction) {
    Workspace workspace = session.dialect().workspace();
    session.atEnd(
        script.onlyTouchesRows()
            ? () -> workspace.resetAfterRowsOnly(session)
            : () -> workspace.reset(session));
    AtomicBoolean open = new AtomicBoolean();
    session.atEnd(
        () -> {
          if (open.get()) {
            session.execute("rollback");
          }
        });
    Map<String, @Nullable Object> row = null;
    for (int index = 0; index < script.statements().size(); index++) {
      SqlScript.Statement statement = script.statements().get(index);
      // A COMMIT or ROLLBACK with no BEGIN covers the statements before it.
      if (!open.get() && script.endsTransactionAfter(index)) {
        session.execute("begin");
        open.set(true);
      }
      FirstRow first = new FirstRow();
      session.forEach(statement.sql(), task.isPre() ? first : ignored -> {});
      row = first.values() == null ? row : first.values();
      if (statement.control() != Control.NONE) {
        open.set(statement.control() == Control.BEGINS);
      }
      if (!open.get()) {
        outsideTransaction.run();
      }
    }
    if (row != null) {
      requireColumns(row.keySet());
    }
    if (open.getAndSet(false)) {
      session.execute("commit");
    }
    return new Outcome(true, row);
  }

  /** FEEL reads a column that is not there as null, which would skip the step in silence. */
  private void requireColumns(Set<String> given) {
    for (String column : columns) {
      if (!given.contains(column)) {
        throw SluiceException.failed(
            "A 'when' reads pre.result.%s, but its row has no such column. %s"
                .formatted(column, Suggestions.suggest(column, given)));
      }
    }
  }

  private Outcome succeed(Session session, Outcome outcome) {
    record(session, Status.SUCCESS, null);
    return outcome;
  }

  /**
   * The SQL may read the audit trail, where the steps that the model passed over have no row yet.
   * This commits by itself, so that a step on a parallel branch does not wait for the SQL.
   */
  private void recordSkipped(Attempt attempt) {
    List<StepLog> passedOver =
        database.read(
            session ->
                StepLog.unrecorded(session, run.runId(), mapping.name(), written.earlierSteps()));
    if (!passedOver.isEmpty()) {
      attempt.commit(
          session -> {
            passedOver.forEach(step -> step.skip(session));
            return true;
          });
    }
  }

  private void record(Session session, Status status, @Nullable String message) {
    if (task.isStep()) {
      log.record(session, status, message, startedAt);
    }
  }
}
