package io.sluice.core.errorstack;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Map;

/**
 * The keys that rows have brought while older ones were open. A new row supersedes the open rows
 * with its key at once; this is for those that get their key only later, by a fix or a lookup. A
 * row is newer than the open ones whose {@code arrival} is at most its {@code newer_than}.
 *
 * @param keyColumns the step's update key; what was noted under another one is as good as unknown
 */
public record BroughtKeys(ErrorStack stack, List<String> keyColumns) {
  /** Notes that rows with unknown keys are newer than the open ones up to an arrival. */
  public static void addUnknown(Session session, ErrorStack stack, long newerThan) {
    session.execute(
        "delete from %s where stack = %s and key_columns = '' and newer_than <= %d"
            .formatted(table(session), stack.tag(session), newerThan));
    session.execute(
        "insert into %s (stack, key_columns, row_key, newer_than) values (%s, '', '', %d)"
            .formatted(table(session), stack.tag(session), newerThan));
  }

  /** Notes the keys that a query gives, each once, as {@code sl_key} and {@code sl_newer_than}. */
  public void add(Session session, String keys) {
    Syntax syntax = session.dialect().syntax();
    String table = table(session);
    String tag = stack.tag(session);
    String insert =
        "insert into %s (stack, key_columns, row_key, newer_than) select %s, %s, sl_key, sl_newer_than from "
            .formatted(table, tag, columns(session));
    if (!session.exists(
        "%s where stack = %s and key_columns = %s".formatted(table, tag, columns(session)))) {
      session.execute(insert + "(" + keys + ") s");
      return;
    }
    // Shown the stack as a constant, a planner whose statistics are older than its keys expects
    // one of them, and compares each new key with each known one.
    String brought =
        "(%s)"
            .formatted(
                syntax.evaluatedOnce(
                    "select %s as sl_stack, %s as sl_columns, sl_key, sl_newer_than from (%s) k"
                        .formatted(tag, columns(session), keys)));
    String same = "t.stack = s.sl_stack and t.key_columns = s.sl_columns and t.row_key = s.sl_key";
    session.execute(
        syntax.update(
            table,
            Map.of("newer_than", "s.sl_newer_than"),
            brought,
            // The sum keeps the planner from finding the keys by their age.
            Sql.and(same, "t.newer_than + 0 < s.sl_newer_than")));
    session.execute(
        insert
            + "%s s left join %s t on %s where t.row_key is null".formatted(brought, table, same));
  }

  /** Notes that the rows whose arrivals a query gives have another key from now on. */
  public void rekeyed(Session session, String arrivals) {
    long unknownUpTo =
        session.number(
            "select max(newer_than) from %s where stack = %s and key_columns <> %s"
                .formatted(table(session), stack.tag(session), columns(session)));
    session.execute(
        "delete from %s where stack = %s and arrival in (%s)"
            .formatted(rekeyedTable(session), stack.tag(session), arrivals));
    session.execute(
        "insert into %s (stack, arrival, unsure) select %s, arrival, arrival <= %d from (%s) r"
            .formatted(rekeyedTable(session), stack.tag(session), unknownUpTo, arrivals));
  }

  /** Whether any open row's key has changed. */
  public boolean anyRekeyed(Session session) {
    return session.exists(rekeyedRows(session, Sql.TRUE));
  }

  /** The query for the ids of the open rows whose new key a newer row has brought. */
  public String overtaken(Session session) {
    return """
        select e.id from (select id, arrival, row_key from %s) e
        join %s k on k.stack = %s and k.key_columns = %s and k.row_key = e.row_key and k.newer_than >= e.arrival"""
        .formatted(
            rekeyedRows(session, Sql.TRUE), table(session), stack.tag(session), columns(session));
  }

  /**
   * The query for the ids of the open rows whose new key a newer row may have brought unnoted. A
   * steward who has read the {@link Reason#MAY_BE_OLDER} and fixes the row again vouches for it.
   */
  public String unsure(Session session) {
    Syntax syntax = session.dialect().syntax();
    String vouchedFor =
        "e.fixed_at = e.changed_at and %s > 0"
            .formatted(syntax.position(syntax.text(Reason.MAY_BE_OLDER), "e.reasons"));
    return "select id from %s and %s"
        .formatted(rekeyedRows(session, "unsure"), Sql.not(vouchedFor));
  }

  /** Forgets all that concerns only rows before the oldest open one. */
  public void prune(Session session, long oldestArrival) {
    session.execute(
        "delete from %s where stack = %s and newer_than < %d"
            .formatted(table(session), stack.tag(session), oldestArrival));
    session.execute(
        "delete from %s where stack = %s and arrival < %d"
            .formatted(rekeyedTable(session), stack.tag(session), oldestArrival));
  }

  private String rekeyedRows(Session session, String condition) {
    return "%s e where %s and e.arrival in (select arrival from %s where stack = %s and %s)"
        .formatted(
            stack.sql(session),
            ErrorState.IS_OPEN,
            rekeyedTable(session),
            stack.tag(session),
            condition);
  }

  private String columns(Session session) {
    return session.dialect().syntax().text(Digests.shortHash(Json.write(keyColumns), 8));
  }

  private static String table(Session session) {
    return session.database().work("brought_keys");
  }

  private static String rekeyedTable(Session session) {
    return session.database().work("rekeyed_rows");
  }
}
