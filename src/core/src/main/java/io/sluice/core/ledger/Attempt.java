package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Bisection;
import io.sluice.core.sql.Range;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One worker's try at a job. Each of its transactions is fenced: it takes the job's lock, and goes
 * on only if this is still the newest attempt and the run is alive.
 */
public final class Attempt {
  private final Database database;
  private final Job job;
  private final Cancellation cancellation;
  private final JobEntry predecessor;
  private volatile boolean stopRequested;

  Attempt(Database database, Job job, Cancellation cancellation, JobEntry predecessor) {
    this.database = database;
    this.job = job;
    this.cancellation = cancellation;
    this.predecessor = predecessor;
    this.stopRequested = predecessor.stopRequested();
  }

  public Database database() {
    return database;
  }

  public Job job() {
    return job;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Counts from 1. */
  public int number() {
    return predecessor.attempt() + 1;
  }

  /** Whether the attempt before this one died, or is still at work. */
  public boolean followsInterruption() {
    return predecessor.underWay();
  }

  /** Commits part of the job's work. */
  public <T> T commit(Function<Session, T> work) {
    return database.transaction(cancellation, fenced(work));
  }

  /** Runs work and rolls it back. */
  public <T> T trial(Function<Session, T> work) {
    return database.trial(cancellation, fenced(work));
  }

  /** Finds the rows that make users' SQL raise an error, given its query for a stretch of them. */
  public List<Bisection.Culprit> failingRows(Range rows, Function<Range, String> query) {
    Function<Range, Optional<String>> trial = range -> failureOf(query.apply(range));
    // What fails for no rows at all is the SQL's fault.
    return trial.apply(new Range(1, 0)).isPresent()
        ? List.of()
        : Bisection.search(rows, Bisection.MOST_FOUND, trial);
  }

  private Optional<String> failureOf(String query) {
    try {
      return trial(
          session -> {
            session.dialect().workspace().prepareForSets(session);
            session.dialect().workspace().probe(session, query);
            return Optional.empty();
          });
    } catch (DatabaseException e) {
      if (e.failure().isCausedByRows()) {
        return Optional.of(e.getMessage());
      }
      throw e;
    }
  }

  /** Commits the last of the job's work, together with its result. */
  public <T> T finish(Function<Session, T> work) {
    return commit(
        session -> {
          T result = work.apply(session);
          record(session, "result", Json.write(result));
          return result;
        });
  }

  /** The checkpoint that earlier attempts left. */
  public <T> Optional<T> checkpoint(Class<T> type) {
    return Optional.ofNullable(predecessor.checkpoint()).map(json -> Json.read(json, type));
  }

  /** Leaves a checkpoint, which commits with the session's work. */
  public void saveCheckpoint(Session session, Object checkpoint) {
    session.execute(
        "update %s set progress = ? where run_id = ? and job_key = ?"
            .formatted(database.work("job_log")),
        Json.write(checkpoint),
        job.runId(),
        job.key());
  }

  /** Whether a stop had been asked for when the last transaction began. */
  public boolean stopRequested() {
    return stopRequested;
  }

  /** Gives the job up, between transactions, if someone has asked the run to stop. */
  public void stopIfRequested() {
    if (stopRequested) {
      throw new JobDeclinedException(
          JobDeclinedException.Cause.STOP_REQUESTED, stoppedOnRequest(job.runId()));
    }
  }

  /** The message of a run that a stop has suspended. */
  public static String stoppedOnRequest(String runId) {
    return "Run %s was stopped on request. Resume or abort it".formatted(runId);
  }

  void record(Session session, String column, String value) {
    session.execute(
        "update %s set %s = ?, under_way = false, ended_at = ? where run_id = ? and job_key = ?"
            .formatted(database.work("job_log"), column),
        value,
        session.database().now(),
        job.runId(),
        job.key());
  }

  /** Takes the job's lock, and throws unless this is the newest attempt. */
  JobEntry fence(Session session) {
    session.dialect().locks().lock(session, job.lockName());
    JobEntry entry = JobEntry.read(session, job);
    entry.requireRunAlive(job);
    if (entry.attempt() != number()) {
      throw new JobDeclinedException(
          JobDeclinedException.Cause.SUPERSEDED, "A newer attempt has taken over job " + job.key());
    }
    return entry;
  }

  private <T> Function<Session, T> fenced(Function<Session, T> work) {
    return session -> {
      stopRequested = fence(session).stopRequested();
      return work.apply(session);
    };
  }
}
