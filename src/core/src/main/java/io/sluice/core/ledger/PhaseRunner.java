package io.sluice.core.ledger;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Makes a job's work happen exactly once, however often and to however many workers the engine
 * delivers it. The work commits its effects together with its result; a repeat finds that result.
 */
public final class PhaseRunner {
  /** How long a new attempt lets the last one's transaction go on. It may be frozen for good. */
  static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Database database;

  public PhaseRunner(Database database) {
    this.database = database;
  }

  /**
   * Runs the work, unless the ledger has its outcome.
   *
   * @param work ends by returning {@link Attempt#finish}
   * @param onFailure records a step's failure, given its message, in the transaction that puts it
   *     in the ledger
   * @throws StepFailedException when bad data, bad SQL or a wrong mapping ends the step
   * @throws JobDeclinedException when the job is not this worker's to do now
   * @throws SluiceException of the other kinds, which are not recorded
   */
  public <T> T run(
      Job job,
      Class<T> resultType,
      Cancellation cancellation,
      Function<Attempt, T> work,
      BiConsumer<Session, String> onFailure) {
    JobEntry before = database.transaction(cancellation, session -> claim(session, job));
    if (before.isSettled()) {
      return before.outcome(resultType);
    }
    Attempt attempt = new Attempt(database, job, cancellation, before);
    try {
      return work.apply(attempt);
    } catch (JobDeclinedException e) {
      return giveBack(attempt, resultType, e);
    } catch (SluiceException e) {
      return switch (e.kind()) {
        case INVALID, FAILED -> throw fail(attempt, e.getMessage(), onFailure);
        case TRANSIENT, NEEDS_ATTENTION -> giveBack(attempt, resultType, e);
      };
    }
  }

  /** Becomes the newest attempt, and returns the entry as it stood. */
  private JobEntry claim(Session session, Job job) {
    session.dialect().locks().seize(session, job.lockName(), PATIENCE);
    JobEntry entry = JobEntry.read(session, job);
    if (entry.isSettled()) {
      return entry;
    }
    entry.requireRunAlive(job);
    String jobs = database.work("job_log");
    if (entry.attempt() == 0) {
      session.execute(
          "insert into %s (run_id, job_key, step_name, phase, attempt, under_way, started_at) values (?, ?, ?, ?, 1, true, ?)"
              .formatted(jobs),
          job.runId(),
          job.key(),
          job.step(),
          job.phase(),
          session.database().now());
    } else {
      session.execute(
          "update %s set attempt = attempt + 1, under_way = true where run_id = ? and job_key = ?"
              .formatted(jobs),
          job.runId(),
          job.key());
    }
    if (entry.runStatus() == Status.SUSPENDED) {
      // A job on a parallel branch does not end another's incident, or a review.
      session.execute(
          """
          update %s set status = 'running', message = null where run_id = ? and status = 'suspended'
            and not exists (
              select 1 from %s o join %s j on j.run_id = o.run_id and j.job_key = o.incident_job_key
              where o.run_id = ? and j.job_key <> ? and j.ended_at is null)
          and not exists (select 1 from %s v where v.run_id = ?)"""
              .formatted(
                  database.work("run_log"),
                  database.work("open_runs"),
                  jobs,
                  database.work("reviews")),
          job.runId(),
          job.runId(),
          job.key(),
          job.runId());
    }
    return entry;
  }

  private static StepFailedException fail(
      Attempt attempt, String message, BiConsumer<Session, String> onFailure) {
    return attempt.commit(
        session -> {
          onFailure.accept(session, message);
          attempt.record(session, "failure", message);
          return new StepFailedException(message);
        });
  }

  /**
   * Ends an attempt that did not finish, or does not know that it did: when a connection breaks at
   * the commit, only the ledger can tell, once the job's lock is free.
   */
  private <T> T giveBack(Attempt attempt, Class<T> resultType, RuntimeException cause) {
    JobEntry entry;
    try {
      entry =
          database.transaction(
              session -> {
                JobEntry found = attempt.fence(session);
                session.execute(
                    "update %s set under_way = false where run_id = ? and job_key = ?"
                        .formatted(database.work("job_log")),
                    attempt.job().runId(),
                    attempt.job().key());
                return found;
              });
    } catch (DatabaseException e) {
      cause.addSuppressed(e);
      throw cause;
    }
    if (entry.isSettled()) {
      return entry.outcome(resultType);
    }
    throw cause;
  }
}
