package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.StandardWorkspace;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

final class PostgresWorkspace extends StandardWorkspace {
  private static final int LONGEST_NAME = 63;

  // Compiling a statement of many conversions takes longer than it saves.
  private static final String FOR_SETS =
      """
      select set_config('jit', 'off', true), (
        select count(set_config(name, '128MB', true))
        from unnest(array['work_mem', 'maintenance_work_mem']) name
        where pg_size_bytes(current_setting(name)) < pg_size_bytes('128MB'))""";

  private final InputCheck inputCheck;

  PostgresWorkspace(Syntax syntax, String schema, InputCheck inputCheck) {
    super(syntax, schema);
    this.inputCheck = inputCheck;
  }

  /** In place, because a new connection costs more than most statements do. */
  @Override
  public void resetAfterRowsOnly(Session session) {
    Connection connection = session.connection();
    try {
      String application = connection.getClientInfo("ApplicationName");
      connection.setAutoCommit(true);
      session.execute("discard all");
      session.execute(PostgresConnector.SESSION_SETUP);
      connection.setClientInfo("ApplicationName", application);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public List<String> schemaStatements() {
    // IF NOT EXISTS would need the right to create schemas, even where a DBA has made this one.
    String name = syntax.quote(schema);
    return List.of(
        "do $sluice$ begin if to_regnamespace(%s) is null then create schema %s; end if; end $sluice$"
            .formatted(syntax.text(name), name),
        inputCheck.definition(),
        inputCheck.arrayDefinition());
  }

  @Override
  public Optional<String> lasting(String statement) {
    return Optional.of(statement);
  }

  /** A publication FOR ALL TABLES takes in the work schema's logged tables too. */
  @Override
  public Optional<String> publishable(TableName table) {
    return Optional.of("alter table %s replica identity full".formatted(syntax.table(table)));
  }

  @Override
  public void prepareForSets(Session session) {
    session.execute(FOR_SETS);
  }

  @Override
  public void create(
      Session session, TableName table, List<Column> columns, Durability durability) {
    make(session, table, createTable(table, definitions(columns), durability), durability);
  }

  @Override
  public long createAs(Session session, TableName table, String query, Durability durability) {
    return make(session, table, createTable(table, "", durability) + " as " + query, durability);
  }

  @Override
  public long groupingBySort(Session session, LongSupplier statements) {
    return without("enable_hashagg", session, statements::getAsLong);
  }

  @Override
  public <T> T joiningWhole(Session session, Supplier<T> statements) {
    return without("enable_nestloop", session, statements);
  }

  @Override
  public boolean isNearlySorted(Session session, TableName table, String column) {
    return session.exists(
        "pg_stats where schemaname = cast(? as name) and tablename = cast(? as name) and attname = cast(? as name) and correlation > 0.98",
        table.schema(),
        table.name(),
        column);
  }

  @Override
  public void analyze(Session session, TableName table) {
    session.execute("set local default_statistics_target = 10; analyze " + syntax.table(table));
  }

  @Override
  public void index(Session session, TableName table, String column) {
    session.execute("create index on %s (%s)".formatted(syntax.table(table), syntax.quote(column)));
  }

  @Override
  protected String tablesQuery() {
    return """
        select c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
        where n.nspname = cast(? as name) and c.relkind in ('r', 'p')""";
  }

  private static <T> T without(String method, Session session, Supplier<T> statements) {
    session.execute("set local %s = off".formatted(method));
    T result = statements.get();
    session.execute("set local %s to default".formatted(method));
    return result;
  }

  private long make(Session session, TableName table, String statement, Durability durability) {
    long rows = session.execute(statement);
    if (durability == Durability.LOGGED) {
      publishable(table).ifPresent(session::execute);
    }
    return rows;
  }

  private String createTable(TableName table, String columns, Durability durability) {
    if (table.name().getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      throw new IllegalArgumentException("PostgreSQL would cut the name " + table.name());
    }
    // Vacuuming a table that is about to be dropped only takes time from the load.
    return durability == Durability.FAST
        ? "create unlogged table %s %s with (autovacuum_enabled = false)"
            .formatted(syntax.table(table), columns)
        : "create table %s %s".formatted(syntax.table(table), columns);
  }
}
