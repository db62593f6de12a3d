package io.sluice.core.errorstack;

import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one run has done to an error stack, so that it can be undone. It is about verdicts: the
 * values of a row, and what stewards have done to it, always stay.
 */
public record StackJournal(Session session, ErrorStack stack, String runId) {
  private static final List<String> JUDGED =
      List.of(
          "state",
          "last_run_id",
          "reasons",
          "checks",
          "arrival",
          "batch",
          "file_path",
          "file_line",
          "spellings",
          "changed_at");

  /** A row that another run has judged since. */
  public record Rejudged(long id, String runId) {}

  /** Keeps earlier runs' rows, whose ids a query gives as {@code sl_id}, unless it has them. */
  public void keep(String ids) {
    // Shown the run as a constant, the planner expects one row of it, and compares each with each.
    String changing =
        session
            .dialect()
            .syntax()
            .evaluatedOnce(
                "select %s as sl_run, %s as sl_stack, sl_id from (%s) ids"
                    .formatted(run(), stack.tag(session), ids));
    // Written with joins, since MariaDB 10.11 has dropped the connection over the subqueries.
    session.execute(
        """
        insert into %1$s (run_id, stack, id, %2$s) select %3$s, %4$s, e.id, %5$s
        from (%6$s) changing join %7$s e on e.id = sl_id
        left join %1$s kept on kept.run_id = sl_run and kept.stack = sl_stack and kept.id = e.id
        where e.run_id <> %3$s and kept.id is null"""
            .formatted(
                table(session),
                Sql.list(JUDGED),
                run(),
                stack.tag(session),
                Sql.list(Sql.of("e", JUDGED)),
                changing,
                stack.sql(session)));
  }

  /** The first of the run's rows that are no longer as it left them. */
  public List<Rejudged> rejudged(int most) {
    return session.list(
        "select id, last_run_id from %1$s where last_run_id <> %2$s and (run_id = %2$s or id in (select id from %3$s)) order by id limit %4$d"
            .formatted(stack.sql(session), run(), kept(), most),
        row -> new Rejudged(row.getLong(1), row.getString(2)));
  }

  /** Whether an undo would open rows again that the run has closed. */
  public boolean hasClosedAny() {
    return session.exists(
        "%s where state in ('resolved', 'superseded') and id in (select id from %s)"
            .formatted(stack.sql(session), kept()));
  }

  /** Takes out the rows that the run has stored, and gives the others their earlier verdicts. */
  public long undo() {
    Syntax syntax = session.dialect().syntax();
    String own = "%s where run_id = %s and state <> 'traced'".formatted(stack.sql(session), run());
    long changed =
        session.execute(
            "delete from %s and id not in (select error_id from %s where mapping = %s)"
                .formatted(
                    own, session.database().work("error_edits"), syntax.text(stack.mapping())));
    // A row that was edited stays, closed, so that the edit applies when the row comes again.
    changed +=
        session.execute(
            "update %s set state = 'superseded', revision = revision + 1 where run_id = %s and state in ('rejected', 'held', 'resolved')"
                .formatted(stack.sql(session), run()));
    Map<String, String> assignments = new TreeMap<>();
    JUDGED.forEach(column -> assignments.put(column, "s." + column));
    assignments.put("state", "case when t.state = 'discarded' then t.state else s.state end");
    assignments.put(
        "changed_at", "case when t.fixed_at > s.changed_at then t.fixed_at else s.changed_at end");
    assignments.put("revision", "t.revision + 1");
    long restored =
        session.execute(
            syntax.update(
                stack.sql(session),
                assignments,
                "(select * from %s)".formatted(kept()),
                "t.id = s.id"));
    if (restored > 0) {
      // The keys of closed rows have not followed the mapping.
      stack.rekeyed(session, "");
    }
    stack.changed(session);
    return changed + restored;
  }

  /** The query for a column of the rows that some run's undo would bring back. */
  public static String needed(Session session, ErrorStack stack, String column) {
    return "select %s from %s where stack = %s"
        .formatted(column, table(session), stack.tag(session));
  }

  /** The SQL of the value by which the work schema's tables name a stack. */
  public static String tag(Session session, ErrorStack stack) {
    return stack.tag(session);
  }

  public static void drop(Session session, String runId) {
    session.execute("delete from %s where run_id = ?".formatted(table(session)), runId);
  }

  private String kept() {
    return "%s where run_id = %s and stack = %s"
        .formatted(table(session), run(), stack.tag(session));
  }

  private String run() {
    return session.dialect().syntax().text(runId);
  }

  private static String table(Session session) {
    return session.database().work("undo_errors");
  }
}
