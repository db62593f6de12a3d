package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run's rows in {@code job_log}, as all but the {@link PhaseRunner} see them. */
public record JobLog(Session session, String runId) {
  /** No engine's keys are negative. */
  private static final long OUT_OF_THE_WAY = 1L << 56;

  /** A job that has ended, with its result as JSON or else its failure. */
  public record Ended(
      String phase, String step, @Nullable String result, @Nullable String failure) {}

  /** In the order in which they began. */
  public <T> List<T> all(Session.RowMapper<T> reader) {
    return session.list(
        """
        select job_key, step_name, phase, attempt, started_at, ended_at, under_way,
          result is not null as done, failure is not null as failed
        from %s where run_id = ? order by started_at, job_key"""
            .formatted(table()),
        reader,
        runId);
  }

  /** Those of some phases, in the order in which they began. */
  public List<Ended> ended(String... phases) {
    return session.list(
        "select phase, step_name, result, failure from %s where run_id = ? and %s and ended_at is not null order by started_at"
            .formatted(table(), isAny(phases)),
        row -> new Ended(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
        runId);
  }

  /** The steps whose job of a phase has begun and not ended. */
  public List<String> stepsIn(String phase) {
    return session.list(
        "select step_name from %s where run_id = ? and phase = ? and ended_at is null"
            .formatted(table()),
        row -> row.getString(1),
        runId,
        phase);
  }

  public boolean anyUnderWay() {
    return session.exists(table() + " where run_id = ? and under_way", runId);
  }

  /** Gives a result to the jobs of a phase that have none. */
  public void settle(String phase, Object result) {
    session.execute(
        "update %s set result = ?, under_way = false, ended_at = ? where run_id = ? and phase = ? and result is null"
            .formatted(table()),
        Json.write(result),
        session.database().now(),
        runId,
        phase);
  }

  /** Makes the jobs of some phases count no longer, since the run goes through them again. */
  public void outdate(String... phases) {
    session.execute(
        "update %s set phase = concat('earlier ', phase) where run_id = ? and %s"
            .formatted(table(), isAny(phases)),
        runId);
  }

  /** Frees the jobs' keys, which another engine may give out again. */
  public void freeKeys() {
    session.execute(
        "update %s set job_key = job_key - %d where run_id = ?".formatted(table(), OUT_OF_THE_WAY),
        runId);
  }

  private String isAny(String... phases) {
    return "phase in (%s)"
        .formatted(Sql.list(Arrays.stream(phases).map(session.dialect().syntax()::text).toList()));
  }

  private String table() {
    return session.database().work("job_log");
  }
}
