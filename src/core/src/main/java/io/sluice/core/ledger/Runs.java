package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds runs in one work schema. A mapper is given all the columns of {@code run_log} but the
 * mapping's text.
 */
public record Runs(Session session) {
  static final String IS_ALIVE = "status in ('running', 'suspended')";

  private static final String COLUMNS =
      "r.run_id, r.mapping, r.mode, r.status, r.message, r.request, r.started_by, r.started_at, r.ended_at";

  /** Which runs are meant. */
  public static final class Filter {
    public static final Filter ALL = new Filter("true");

    private final String condition;
    private final Object[] arguments;

    private Filter(String condition, Object... arguments) {
      this.condition = condition;
      this.arguments = arguments;
    }

    public static Filter ofMapping(String mapping) {
      return new Filter("r.mapping = ?", mapping);
    }

    public static Filter ofMapping(String mapping, List<RunRequest.Mode> modes) {
      return new Filter("r.mapping = ? and " + hasMode(modes.stream()), mapping);
    }

    public static Filter withId(String runId) {
      return new Filter("r.run_id = ?", runId);
    }

    public static Filter ofMappingOrId(String name) {
      return new Filter("(r.mapping = ? or r.run_id = ?)", name, name);
    }

    /** Among the open runs, those that a run's drawn model has started. */
    public static Filter calledBy(String runId) {
      return new Filter("o.caller_run_id = ?", runId);
    }
  }

  <T> Optional<T> withId(String runId, Session.RowMapper<T> mapper) {
    return session.first(
        "select %s from %s r where r.run_id = ?".formatted(COLUMNS, work("run_log")),
        mapper,
        runId);
  }

  public <T> List<T> newest(Filter filter, long most, Session.RowMapper<T> mapper) {
    return session.list(
        "select %s from %s r where %s order by r.started_at desc, r.run_id desc limit %d"
            .formatted(COLUMNS, work("run_log"), filter.condition, most),
        mapper,
        filter.arguments);
  }

  /** Those that are not tidied up yet, oldest first, with the columns of {@code open_runs}. */
  public <T> List<T> open(Filter filter, Session.RowMapper<T> mapper) {
    return session.list(
        """
        select %s, o.engine_id, o.instance_key, o.incident_job_key, o.heartbeat_at
        from %s o join %s r on r.run_id = o.run_id where %s order by r.started_at"""
            .formatted(COLUMNS, work("open_runs"), work("run_log"), filter.condition),
        mapper,
        filter.arguments);
  }

  /** Those that ended in error and can be resumed, newest first, with their {@code state}. */
  public <T> List<T> failed(Filter filter, Session.RowMapper<T> mapper) {
    return session.list(
        """
        select %s, f.state from %s f join %s r on r.run_id = f.run_id
        where r.status = 'error' and %s order by r.started_at desc"""
            .formatted(COLUMNS, work("failed_runs"), work("run_log"), filter.condition),
        mapper,
        filter.arguments);
  }

  /** The requests of the runs that have not ended, by their ids in order. */
  public Map<String, RunRequest> alive(Filter filter) {
    Map<String, RunRequest> requests = new TreeMap<>();
    session.forEach(
        "select run_id, request from %s r where %s and %s"
            .formatted(work("run_log"), IS_ALIVE, filter.condition),
        row -> requests.put(row.getString(1), Json.read(row.getString(2), RunRequest.class)),
        filter.arguments);
    return requests;
  }

  /**
   * The query for the {@code run_id} and {@code started_at} of the runs that load their sources.
   */
  public String thatLoad() {
    return "select run_id, started_at from %s where mode = 'run'".formatted(work("run_log"));
  }

  /** A run, dry or real as asked, that has worked on a step's rows since a time, or still does. */
  public Optional<String> thatWorkedOn(
      String mapping, String step, LocalDateTime since, boolean dry) {
    // A run that waits for a review, or after a failure, does not touch them. One whose jobs are
    // purged may have.
    return session.first(
        """
        select r.run_id from %s r left join %s j on j.run_id = r.run_id
        where r.mapping = ? and %s and coalesce(r.ended_at, ?) >= ?
          and (j.run_id is null and r.ended_at is not null
            or j.step_name = ? and j.phase not in ('review', 'suspend') and coalesce(j.ended_at, ?) >= ?)
        order by r.started_at limit 1"""
            .formatted(
                work("run_log"),
                work("job_log"),
                hasMode(Stream.of(RunRequest.Mode.values()).filter(mode -> mode.isDry() == dry))),
        row -> row.getString(1),
        mapping,
        since,
        since,
        step,
        since,
        since);
  }

  /** Removes the jobs of a mapping's runs that ended before a time, and returns their number. */
  public long forgetJobs(String mapping, LocalDateTime endedBefore) {
    return session.execute(
        "delete from %s where run_id in (select run_id from %s where mapping = ? and ended_at < ?)"
            .formatted(work("job_log"), work("run_log")),
        mapping,
        endedBefore);
  }

  /** Puts the audit trail of a mapping under its new name. */
  public void rename(String former, String present) {
    for (String table : List.of("run_log", "step_log", "error_counts")) {
      session.execute(
          "update %s set mapping = ? where mapping = ?".formatted(work(table)), present, former);
    }
  }

  private static String hasMode(Stream<RunRequest.Mode> modes) {
    return "r.mode in (%s)"
        .formatted(Sql.list(modes.map(mode -> "'" + mode.label() + "'").toList()));
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
