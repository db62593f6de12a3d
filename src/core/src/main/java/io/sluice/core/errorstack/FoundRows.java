package io.sluice.core.errorstack;

import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import java.util.Map;

/**
 * Keeps a check step's offenders in its stack.
 *
 * @param offenders a table with {@code sl_row}, {@code sl_key}, {@code sl_values}, {@code sl_why}
 *     and {@code sl_checks}
 */
public record FoundRows(Session session, ErrorStack stack, String runId, String offenders) {
  private static final String IS_FOUND = "state = 'found'";

  /** How the findings have changed since the last check. */
  public record Change(long added, long closed) {}

  /** Closes the findings that are gone, brings the others up to date, and adds the new ones. */
  public Change replace() {
    Syntax syntax = session.dialect().syntax();
    long closed =
        update(
            Map.of("state", syntax.text(ErrorState.RESOLVED.label())),
            "select e.id as sl_id from %s e left join %s o on o.sl_key = e.row_key where o.sl_key is null"
                .formatted(found(), offenders));
    update(
        Map.of(
            "row_values",
            "s.sl_values",
            "fingerprint",
            syntax.hash("s.sl_values"),
            "reasons",
            "s.sl_why",
            "checks",
            "s.sl_checks"),
        "select e.id as sl_id, o.* from %s e join %s o on o.sl_key = e.row_key"
            .formatted(found(), offenders));
    return new Change(
        add(
            ErrorState.FOUND,
            "%s o left join %s e on o.sl_key = e.row_key where e.id is null"
                .formatted(offenders, found())),
        closed);
  }

  /** Stores a dry run's copies, and leaves the findings alone. */
  public void trace() {
    add(ErrorState.TRACED, offenders + " o");
  }

  private long add(ErrorState state, String rows) {
    Syntax syntax = session.dialect().syntax();
    stack.changed(session);
    long count = session.number("select count(*) from " + rows);
    long before = stack.reserveIds(session, count);
    return session.execute(
        """
        insert into %1$s (id, arrival, batch, state, run_id, last_run_id, row_values, fingerprint, reasons, checks, row_key, revision, stored_at, changed_at)
        select sl_id, sl_id, %2$d + 1, %3$s, %4$s, %4$s, sl_values, %5$s, sl_why, sl_checks, sl_key, 1, %6$s, %6$s
        from (select %2$d + row_number() over (order by sl_row) as sl_id, o.* from %7$s) added"""
            .formatted(
                stack.sql(session),
                before,
                syntax.text(state.label()),
                syntax.text(runId),
                syntax.hash("sl_values"),
                syntax.timestamp(session.database().now()),
                rows));
  }

  private long update(Map<String, String> changes, String rows) {
    return session.execute(
        session
            .dialect()
            .syntax()
            .update(
                stack.sql(session),
                stack.judgedBy(session, runId, changes),
                "(" + rows + ")",
                "t.id = s.sl_id"));
  }

  private String found() {
    return "(select id, row_key from %s where %s)".formatted(stack.sql(session), IS_FOUND);
  }
}
