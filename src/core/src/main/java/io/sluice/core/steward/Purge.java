package io.sluice.core.steward;

import io.sluice.core.Json;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.position.Renames;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Removes what is no longer needed from the work schema. It never touches an open row. */
public final class Purge {
  /** How long after a run's end its jobs stay in the ledger. */
  public static final Duration JOBS_KEPT = Duration.ofDays(30);

  private final Project project;

  /** How many rows were removed. */
  public record Removed(long keptRows, long tracedRows, long closedRows, long jobs) {
    public static final Removed NOTHING = new Removed(0, 0, 0, 0);

    public Removed plus(Removed other) {
      return new Removed(
          keptRows + other.keptRows,
          tracedRows + other.tracedRows,
          closedRows + other.closedRows,
          jobs + other.jobs);
    }
  }

  private record KeptSet(String run, String step) {}

  public Purge(Project project) {
    this.project = project;
  }

  /** Removes a mapping's kept rows that have expired, and the jobs of its long-ended runs. */
  public Removed expired(Mapping mapping) {
    return inDatabaseOf(
        mapping,
        session -> {
          Set<String> inUse = runsInUse(session).keySet();
          long kept = 0;
          for (KeptSet set : expiredSets(session, mapping)) {
            if (!inUse.contains(set.run())) {
              kept += removeKept(session, "run_id = ? and step_name = ?", set.run(), set.step());
            }
          }
          Database database = session.database();
          long jobs =
              session.execute(
                  "delete from %s where run_id in (select run_id from %s where mapping = ? and ended_at < ?)"
                      .formatted(database.work("job_log"), database.work("run_log")),
                  mapping.name(),
                  Timestamps.now().minus(JOBS_KEPT));
          return new Removed(kept, 0, 0, jobs);
        });
  }

  /**
   * Removes a mapping's closed and traced rows, with their history. A fix that was among them is no
   * longer applied to new rows.
   *
   * @param age how long ago a row must have been closed
   */
  public Removed closed(Mapping mapping, Duration age) {
    Renames.follow(project, mapping);
    LocalDateTime before = Timestamps.now().minus(age);
    return inDatabaseOf(
        mapping,
        session -> {
          long traced = 0;
          long closed = 0;
          for (ErrorStack stack : ErrorStack.all(session, mapping.name())) {
            traced += remove(session, stack, "state = 'traced' and changed_at <= ?", before);
            closed +=
                remove(
                    session,
                    stack,
                    "state in ('resolved', 'superseded', 'discarded') and changed_at <= ?",
                    before);
          }
          return new Removed(0, traced, closed, 0);
        });
  }

  /** Removes the rows that one run kept or traced, whether or not they have expired. */
  public Removed run(String runId) {
    return project
        .database(new AuditTrail(project).get(runId).connection())
        .transaction(
            session -> {
              String user = runsInUse(session).get(runId);
              if (user != null) {
                throw new ConflictException(
                    "Run %s has not ended and needs these rows, so nothing was purged. Wait for it, or `sluice abort %s`"
                        .formatted(user, user));
              }
              long traced = 0;
              for (ErrorStack stack :
                  ErrorStack.all(session, RunDefinition.read(session, runId).mapping())) {
                traced += remove(session, stack, "state = 'traced' and last_run_id = ?", runId);
              }
              return new Removed(removeKept(session, "run_id = ?", runId), traced, 0, 0);
            });
  }

  private Removed inDatabaseOf(Mapping mapping, Function<Session, Removed> work) {
    Database database = project.databaseOf(mapping);
    return WorkSchema.exists(database) ? database.transaction(work) : Removed.NOTHING;
  }

  /** A replay or a dry run loads no extract, so its success ends the keeping of none. */
  private static List<KeptSet> expiredSets(Session session, Mapping mapping) {
    Database database = session.database();
    return session.list(
        """
        select k.run_id, k.step_name from %s k
        where k.mapping = ? and (k.keep_until = 'time' and k.expires_at <= ?
          or k.keep_until = 'success' and exists (
            select 1 from %s s join %s r on r.run_id = s.run_id
            where s.mapping = k.mapping and s.step_name = k.step_name and s.status = 'success'
              and r.mode = 'run' and s.run_id <> k.run_id and s.ended_at >= k.kept_at))"""
            .formatted(
                database.work("kept_sets"), database.work("step_log"), database.work("run_log")),
        row -> new KeptSet(row.getString(1), row.getString(2)),
        mapping.name(),
        Timestamps.now());
  }

  /** The runs whose kept rows are needed, each with the unfinished run that needs them. */
  private static Map<String, String> runsInUse(Session session) {
    Map<String, String> users = new HashMap<>();
    session.forEach(
        "select run_id, request from %s where status in ('running', 'suspended')"
            .formatted(session.database().work("run_log")),
        row -> {
          users.put(row.getString(1), row.getString(1));
          String reused = Json.read(row.getString(2), RunRequest.class).reuse();
          if (reused != null) {
            users.put(reused, row.getString(1));
          }
        });
    return users;
  }

  private static long removeKept(Session session, String condition, Object... arguments) {
    Database database = session.database();
    String delete = "delete from %s where %s";
    session.execute(delete.formatted(database.work("kept_sets"), condition), arguments);
    return session.execute(delete.formatted(database.work("kept_rows"), condition), arguments);
  }

  private static long remove(Session session, ErrorStack stack, String condition, Object argument) {
    String rows = stack.sql(session) + " where " + condition;
    if (!session.exists(rows, argument)) {
      return 0;
    }
    Leases.keepFree(session, Leases.ofErrorStack(stack.mapping(), stack.step()))
        .ifPresent(
            run -> {
              throw ConflictException.heldBy(run, stack);
            });
    session.execute(
        "delete from %s where mapping = ? and error_id in (select id from %s)"
            .formatted(session.database().work("error_edits"), rows),
        stack.mapping(),
        argument);
    stack.changed(session);
    return session.execute("delete from " + rows, argument);
  }
}
