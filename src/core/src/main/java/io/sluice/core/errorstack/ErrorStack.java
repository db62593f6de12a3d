package io.sluice.core.errorstack;

import io.sluice.core.Digests;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The table {@code e$_…} of one mapping and step, which holds input rows as they arrived. A run
 * changes it only while it has the stack's {@linkplain Leases lease}, and only if no steward has
 * changed it since the run took its rows up, so that neither loses the other's work.
 *
 * @param keySignature how the keys in its rows were worked out
 * @param hasFixes whether a row was ever fixed, which spares most runs a search
 * @param revision rises with every change to the table
 * @param isWide whether the table has been {@linkplain #widen widened}
 */
public record ErrorStack(
    String mapping,
    String step,
    TableName table,
    String keySignature,
    boolean hasFixes,
    long revision,
    boolean isWide) {

  private static final String DEFINITION =
      """
      create table if not exists %s (
        id bigint primary key,
        arrival bigint not null,
        batch bigint not null,
        state varchar(20) not null,
        run_id varchar(64) not null,
        last_run_id varchar(64) not null,
        file_path text,
        file_line bigint,
        row_values text not null,
        arrived_values text,
        fingerprint varchar(32) not null,
        spellings text,
        malformed text,
        reasons text not null,
        checks text not null,
        row_key varchar(64),
        source_key varchar(64),
        line_key varchar(64),
        revision bigint not null,
        stored_at timestamp not null,
        changed_at timestamp not null,
        fixed_at timestamp)""";

  /** The columns that only a step with units, or behind a flow, needs. */
  private static final List<String> ADDED = List.of("unit_key varchar(64)", "node varchar(200)");

  static final String BY_BATCH = "state, batch";

  private static final int LONGEST_READABLE_NAME = 36;
  private static final Pattern NOT_PLAIN = Pattern.compile("[^a-z0-9]+");

  /** The stacks of a mapping's steps, past ones included. */
  public static List<ErrorStack> all(Session session, String mapping) {
    return select(session, mapping, " order by step_name");
  }

  private static List<ErrorStack> select(Session session, String mapping, String order) {
    Database database = session.database();
    return session.list(
        "select step_name, table_name, key_signature, has_fixes, revision, is_wide from %s where mapping = ?%s"
            .formatted(database.work("error_stacks"), order),
        row ->
            new ErrorStack(
                mapping,
                row.getString(1),
                database.workTable(row.getString(2)),
                row.getString(3),
                row.getBoolean(4),
                row.getLong(5),
                row.getBoolean(6)),
        mapping);
  }

  public static Optional<ErrorStack> find(Session session, String mapping, String step) {
    return select(session, mapping, "").stream()
        .filter(stack -> stack.step().equals(step))
        .findFirst();
  }

  /** Finds the stack, or makes it. The caller has its lease. */
  public static ErrorStack ensure(
      Session session, String mapping, String step, String keySignature) {
    return find(session, mapping, step)
        .orElseGet(() -> create(session, mapping, step, keySignature));
  }

  /** The SQL for the table. */
  public String sql(Session session) {
    return session.dialect().syntax().table(table);
  }

  /** The open rows that meet a condition, as what follows {@code from}. */
  public String open(Session session, String condition) {
    return sql(session) + " where " + Sql.and(ErrorState.IS_OPEN, condition);
  }

  public boolean hasOpenRows(Session session) {
    return session.exists(open(session, Sql.TRUE));
  }

  /** The query for the open rows' values, as JSON. */
  public String openValues(Session session) {
    return "select row_values from " + open(session, Sql.TRUE);
  }

  /** The condition for the rows that a run stored or last judged. */
  public static String isOfRun(Syntax syntax, String runId) {
    return syntax.text(runId) + " in (run_id, last_run_id)";
  }

  /** How many of a run's rows are in a state. */
  public long count(Session session, ErrorState state, String runId) {
    return session.number(
        "select count(*) from %s where state = ? and %s"
            .formatted(sql(session), isOfRun(session.dialect().syntax(), runId)),
        state.label());
  }

  /** The SQL for the value by which other tables name the stack. It outlasts the step's name. */
  String tag(Session session) {
    return session.dialect().syntax().text(Digests.shortHash(table.name(), 16));
  }

  /** The assignments by which a run changes a row {@code t}. */
  public Map<String, String> judgedBy(Session session, String runId, Map<String, String> changes) {
    Syntax syntax = session.dialect().syntax();
    Map<String, String> assignments = new TreeMap<>(changes);
    assignments.put("last_run_id", syntax.text(runId));
    assignments.put("revision", "t.revision + 1");
    assignments.put("changed_at", syntax.timestamp(session.database().now()));
    return assignments;
  }

  /** How many rows have been open since before a time. */
  public long openSince(Session session, LocalDateTime time) {
    return session.number("select count(*) from " + open(session, "stored_at < ?"), time);
  }

  /** Makes an index, unless it exists. */
  public void index(Session session, String columns) {
    String name = table.name() + "_" + Digests.shortHash(columns, 4);
    session
        .dialect()
        .workspace()
        .lasting("create index if not exists %s on %s (" + columns + ")")
        .ifPresent(
            statement ->
                session
                    .dialect()
                    .workspace()
                    .define(
                        session,
                        statement.formatted(session.dialect().syntax().quote(name), sql(session))));
  }

  /** Notes that the session has changed the table's rows. */
  public void changed(Session session) {
    set(session, "revision = revision + 1");
  }

  /** Notes that the session has fixed rows. */
  public void fixed(Session session) {
    set(session, "revision = revision + 1, has_fixes = true");
  }

  /** Notes that all open rows' keys have been worked out anew. */
  public void rekeyed(Session session, String signature) {
    set(session, "key_signature = " + session.dialect().syntax().text(signature));
  }

  /** Reserves ids for rows, and returns the one before the first. */
  public long reserveIds(Session session, long rows) {
    String ids = session.database().work("error_ids");
    session.execute(
        "update %s set last_id = last_id + ? where mapping = ?".formatted(ids), rows, mapping);
    return nextId(session) - 1 - rows;
  }

  /** The id that the next row will get. */
  public long nextId(Session session) {
    return session.number(
            "select last_id from %s where mapping = ?"
                .formatted(session.database().work("error_ids")),
            mapping)
        + 1;
  }

  /** Gives the table {@code unit_key} and {@code node}, unless it has them. */
  public void widen(Session session) {
    if (isWide) {
      return;
    }
    // Some of them may be there, since not every database rolls DDL back.
    TableShape present = session.dialect().catalog().find(session, sql(session)).orElseThrow();
    ADDED.stream()
        .filter(
            added ->
                present.columns().stream()
                    .noneMatch(column -> added.startsWith(column.name() + " ")))
        .flatMap(
            added ->
                session
                    .dialect()
                    .workspace()
                    .lasting("alter table %s add column " + added)
                    .stream())
        .forEach(statement -> session.execute(statement.formatted(sql(session))));
    set(session, "is_wide = true");
  }

  private void set(Session session, String assignments) {
    session.execute(
        "update %s set %s where mapping = ? and step_name = ?"
            .formatted(session.database().work("error_stacks"), assignments),
        mapping,
        step);
  }

  private static ErrorStack create(
      Session session, String mapping, String step, String keySignature) {
    Database database = session.database();
    String readable =
        NOT_PLAIN.matcher((mapping + "_" + step).toLowerCase(Locale.ROOT)).replaceAll("_");
    // The hash keeps names apart that are cut short, or that differ only in case or punctuation.
    String name =
        "e$_%s_%s"
            .formatted(
                readable.substring(0, Math.min(readable.length(), LONGEST_READABLE_NAME)),
                Digests.shortHash(mapping + "\n" + step, 10));
    // A step that was renamed has taken its table along.
    while (session.exists(database.work("error_stacks") + " where table_name = ?", name)) {
      name = name.substring(0, name.length() - 10) + Digests.shortHash(name, 10);
    }
    ErrorStack stack =
        new ErrorStack(mapping, step, database.workTable(name), keySignature, false, 0, false);
    session
        .dialect()
        .workspace()
        .lasting(DEFINITION)
        .ifPresent(definition -> session.execute(definition.formatted(stack.sql(session))));
    List.of("state, id", BY_BATCH, "row_key", "source_key")
        .forEach(columns -> stack.index(session, columns));
    session.dialect().locks().lock(session, "error ids " + mapping);
    if (!session.exists(database.work("error_ids") + " where mapping = ?", mapping)) {
      session.execute(
          "insert into %s (mapping, last_id) values (?, 0)".formatted(database.work("error_ids")),
          mapping);
    }
    session.execute(
        "insert into %s (mapping, step_name, table_name, key_signature, has_fixes, revision) values (?, ?, ?, ?, false, 0)"
            .formatted(database.work("error_stacks")),
        mapping,
        step,
        name,
        keySignature);
    return stack;
  }
}
