package io.sluice.core.ledger;

import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * What a step has done in those of its mapping's runs that have not been undone.
 *
 * @param names its present name, and any former ones that count
 */
public record StepHistory(Session session, String mapping, Collection<String> names) {
  private static final String LOADS = "r.mode = 'run'";

  /** How the step ended in a run. */
  public record Visit(String runId, Status status) {}

  public StepHistory(Session session, String mapping, String step) {
    this(session, mapping, List.of(step));
  }

  /** The last run that had the step. */
  public Optional<Visit> last() {
    return latest(Sql.TRUE);
  }

  /** The last run in which it loaded rows of its source. */
  public Optional<Visit> lastLoad() {
    return latest(Sql.and(LOADS, "s.rows_inserted + s.rows_updated + s.rows_unchanged > 0"));
  }

  /** The last run, but for one, in which it added rows of its source. */
  public Optional<Visit> lastInsertBeside(String runId) {
    return latest(Sql.and(LOADS, "s.rows_inserted > 0", "r.run_id <> ?"), runId);
  }

  /** Whether it has changed its target in a run, but for one, that started at a time or later. */
  public boolean hasWrittenSince(LocalDateTime time, String besideRunId) {
    return latest(
            Sql.and(
                LOADS,
                "r.started_at >= ? and r.run_id <> ?",
                "s.rows_inserted + s.rows_updated + s.rows_deleted > 0"),
            time,
            besideRunId)
        .isPresent();
  }

  /** Whether valid rows have reached it, from its source or its error stack, after a run. */
  public boolean hasLoadedAfter(String runId) {
    return latest(
            """
            r.mode in ('run', 'replay') and s.rows_inserted + s.rows_updated + s.rows_unchanged + s.rows_deleted > 0
            and not exists (select 1 from %s own where own.run_id = ? and own.step_name = s.step_name and own.started_at >= s.started_at)"""
                .formatted(session.database().work("step_log")),
            runId)
        .isPresent();
  }

  /** Whether it has ended in success after a time, in a run that loads, but for one. */
  public boolean hasSucceededSince(LocalDateTime time, String besideRunId) {
    return latest(
            Sql.and(LOADS, "s.status = 'success' and s.ended_at >= ? and r.run_id <> ?"),
            time,
            besideRunId)
        .isPresent();
  }

  private Optional<Visit> latest(String condition, Object... arguments) {
    Syntax syntax = session.dialect().syntax();
    return session.first(
        """
        select s.run_id, s.status from %s s join %s r on r.run_id = s.run_id
        where r.mapping = %s and s.step_name in (%s) and %s order by s.started_at desc limit 1"""
            .formatted(
                session.database().work("step_log"),
                session.database().work("run_log"),
                syntax.text(mapping),
                Sql.list(names.stream().map(syntax::text).toList()),
                Sql.and(condition, UndoLog.stands(session))),
        row -> new Visit(row.getString(1), Status.of(row.getString(2))),
        arguments);
  }
}
