package io.sluice.core.steward;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.edits.ClosedRows;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.position.Renames;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.undo.Undo;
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

  /** How many rows, and whole journals, were removed. */
  public record Removed(long keptRows, long tracedRows, long closedRows, long jobs, long journals) {
    public static final Removed NOTHING = new Removed(0, 0, 0, 0, 0);

    public Removed plus(Removed other) {
      return new Removed(
          keptRows + other.keptRows,
          tracedRows + other.tracedRows,
          closedRows + other.closedRows,
          jobs + other.jobs,
          journals + other.journals);
    }
  }

  private record KeptSet(String run, String step, boolean untilSuccess, LocalDateTime keptAt) {}

  public Purge(Project project) {
    this.project = project;
  }

  /**
   * Removes a mapping's kept rows that have expired, the jobs of its long-ended runs, and the
   * journals in its database whose time is up.
   */
  public Removed expired(Mapping mapping) {
    Database database = project.databaseOf(mapping);
    long journals = WorkSchema.exists(database) ? Undo.purge(database) : 0;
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
          long jobs =
              new Runs(session)
                  .forgetJobs(mapping.name(), session.database().now().minus(JOBS_KEPT));
          return new Removed(kept, 0, 0, jobs, journals);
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
    LocalDateTime before = project.databaseOf(mapping).now().minus(age);
    return inDatabaseOf(
        mapping,
        session -> {
          long traced = 0;
          long closed = 0;
          for (ErrorStack stack : ErrorStack.all(session, mapping.name())) {
            traced += new ClosedRows(session, stack).removeTraced(before);
            closed += new ClosedRows(session, stack).removeClosed(before);
            if (mapping.checkSteps().stream().noneMatch(step -> step.name().equals(stack.step()))) {
              closed += new ClosedRows(session, stack).removeFound(before);
            }
          }
          return new Removed(0, traced, closed, 0, 0);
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
                traced += new ClosedRows(session, stack).removeTracedBy(runId);
              }
              return new Removed(removeKept(session, "run_id = ?", runId), traced, 0, 0, 0);
            });
  }

  private Removed inDatabaseOf(Mapping mapping, Function<Session, Removed> work) {
    Database database = project.databaseOf(mapping);
    return WorkSchema.exists(database) ? database.transaction(work) : Removed.NOTHING;
  }

  /** A replay or a dry run loads no extract, so its success ends the keeping of none. */
  private static List<KeptSet> expiredSets(Session session, Mapping mapping) {
    return session
        .list(
            """
        select run_id, step_name, keep_until, kept_at from %s
        where mapping = ? and (keep_until = 'time' and expires_at <= ? or keep_until = 'success')"""
                .formatted(session.database().work("kept_sets")),
            row ->
                new KeptSet(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3).equals("success"),
                    row.getObject(4, LocalDateTime.class)),
            mapping.name(),
            session.database().now())
        .stream()
        .filter(
            set ->
                !set.untilSuccess()
                    || new StepHistory(session, mapping.name(), set.step())
                        .hasSucceededSince(set.keptAt(), set.run()))
        .toList();
  }

  /** The runs whose kept rows are needed, each with the unfinished run that needs them. */
  private static Map<String, String> runsInUse(Session session) {
    Map<String, String> users = new HashMap<>();
    new Runs(session)
        .alive(Runs.Filter.ALL)
        .forEach(
            (runId, request) -> {
              users.put(runId, runId);
              if (request.reuse() != null) {
                users.put(request.reuse(), runId);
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
}
