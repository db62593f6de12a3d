package io.sluice.core.review;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.run.OpenRows;
import io.sluice.core.run.Retake;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The two jobs around a steward's user task. In between, the run is suspended and holds no lease.
 */
public record ReviewPhases(
    Project project, Database database, String runId, String step, long instanceKey) {
  /** As the ledger has both jobs. */
  public static final String PHASE = "review";

  /** Has the run wait, if its step has left rows open. Dry runs and replays never wait. */
  public Optional<OpenReview> open(long jobKey, Cancellation cancellation) {
    boolean due = perform(jobKey, cancellation, attempt -> attempt.finish(this::openIfDue));
    return due ? Optional.of(database.read(this::review)) : Optional.empty();
  }

  /** Discards the rows if that was decided, and has the step replay those that are left. */
  public void close(long jobKey, Decision decision, String user, Cancellation cancellation) {
    perform(
        jobKey,
        cancellation,
        attempt -> {
          attempt.commit(this::stopWaiting);
          if (decision == Decision.DISCARD) {
            discard(user);
          }
          return attempt.finish(
              session -> {
                new RunState(session, runId).retake(log(session), Retake.Kind.OPEN_ROWS);
                return true;
              });
        });
  }

  /** Records that the user task is no longer open. Returns false if that was known. */
  public boolean stopWaiting(Session session) {
    boolean waited =
        session.execute(
                "delete from %s where run_id = ? and instance_key = ?"
                    .formatted(database.work("reviews")),
                runId,
                instanceKey)
            > 0;
    if (waited) {
      new RunControl(database, runId).goOn(session);
    }
    return waited;
  }

  private boolean openIfDue(Session session) {
    OpenRows rows = new OpenRows(session, log(session));
    boolean due =
        RunDefinition.read(session, runId).request().mode() == RunRequest.Mode.RUN
            && new RunState(session, runId).retakeOf(step).isEmpty()
            && rows.count(ErrorState.REJECTED) + rows.count(ErrorState.HELD) > 0;
    if (due) {
      String reviews = database.work("reviews");
      session.execute(
          "delete from %s where run_id = ? and step_name = ?".formatted(reviews), runId, step);
      session.execute(
          "insert into %s (run_id, step_name, instance_key, opened_at) values (?, ?, ?, ?)"
              .formatted(reviews),
          runId,
          step,
          instanceKey,
          session.database().now());
      new RunControl(database, runId).suspend(session, review(session).message());
    }
    return due;
  }

  private void discard(String user) {
    Mapping mapping = database.read(session -> new RunRecords(session, runId).mapping());
    try {
      new ErrorEditor(project, mapping, user)
          .discard(
              new Selection(Selection.OPEN_STATES, List.of(), step, runId, null, null, Map.of()));
    } catch (ConflictException e) {
      throw new SluiceException(SluiceException.Kind.TRANSIENT, e.getMessage(), e);
    }
  }

  /** No fault of these jobs fails the step, which has loaded its rows. */
  private boolean perform(long jobKey, Cancellation cancellation, Function<Attempt, Boolean> work) {
    return new PhaseRunner(database)
        .run(
            new Job(runId, step, PHASE, jobKey),
            Boolean.class,
            cancellation,
            attempt -> {
              try {
                return work.apply(attempt);
              } catch (SluiceException e) {
                throw e.kind() == SluiceException.Kind.TRANSIENT
                    ? e
                    : new SluiceException(SluiceException.Kind.NEEDS_ATTENTION, e.getMessage(), e);
              }
            },
            (session, message) -> {});
  }

  private OpenReview review(Session session) {
    return OpenReview.of(
        new RunRecords(session, runId), step, instanceKey, session.database().clock().instant());
  }

  private StepLog log(Session session) {
    return new StepLog(runId, RunDefinition.read(session, runId).mapping(), step);
  }
}
