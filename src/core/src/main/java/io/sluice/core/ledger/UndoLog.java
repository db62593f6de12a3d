package io.sluice.core.ledger;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which runs have been undone, and which loads have come after one. */
public record UndoLog(Session session) {
  /** More than any message names. */
  private static final int MOST_LOADS = 5_000;

  /**
   * One step of a run.
   *
   * @param target as the step's mapping now writes it
   * @param unchanged whether it found rows as it would have written them
   */
  public record Load(
      String runId,
      String mapping,
      String step,
      @Nullable String target,
      boolean wrote,
      boolean unchanged) {}

  public Optional<String> undoneBy(String runId) {
    return session.first(
        "select undone_by from %s where run_id = ?".formatted(table(session)),
        row -> row.getString(1),
        runId);
  }

  /** A run of the mapping whose undo has committed some of its work and not all. */
  public Optional<String> partlyUndone(String mapping) {
    return session.first(
        "select min(u.run_id) from %s u join %s r on r.run_id = u.run_id where u.undone_by is null and r.mapping = ?"
            .formatted(table(session), session.database().work("run_log")),
        row -> row.getString(1),
        mapping);
  }

  /** Records the run that has undone one, or null while that is only partly done. */
  public void record(String runId, @Nullable String undoneBy) {
    session.execute("delete from %s where run_id = ?".formatted(table(session)), runId);
    session.execute(
        "insert into %s (run_id, undone_by) values (?, ?)".formatted(table(session)),
        runId,
        undoneBy);
  }

  /** The steps that have had rows since a run started, in other runs that stand. Newest first. */
  public List<Load> loadsAfter(String runId, @Nullable String mapping) {
    Database database = session.database();
    return session.list(
        """
        select s.run_id, s.mapping, s.step_name, t.target,
          s.rows_inserted + s.rows_updated + s.rows_deleted + s.rows_cleared, s.rows_unchanged
        from %1$s me join %2$s s on s.started_at >= me.started_at and s.run_id <> me.run_id
        join %1$s r on r.run_id = s.run_id
        left join %3$s t on t.mapping = s.mapping and t.step_name = s.step_name
        where me.run_id = ? and r.mode in ('run', 'replay') and s.rows_read + s.rows_recycled > 0 and %4$s
        order by s.started_at desc limit %5$d"""
            .formatted(
                database.work("run_log"),
                database.work("step_log"),
                database.work("step_targets"),
                Sql.and(
                    stands(session),
                    mapping == null
                        ? Sql.TRUE
                        : "s.mapping = " + session.dialect().syntax().text(mapping)),
                MOST_LOADS),
        row ->
            new Load(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5) > 0,
                row.getLong(6) > 0),
        runId);
  }

  /** That the run {@code r} has not been undone. */
  static String stands(Session session) {
    return "not exists (select 1 from %s u where u.run_id = r.run_id and u.undone_by is not null)"
        .formatted(table(session));
  }

  private static String table(Session session) {
    return session.database().work("undone_runs");
  }
}
