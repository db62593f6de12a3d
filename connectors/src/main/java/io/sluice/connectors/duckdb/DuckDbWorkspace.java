package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.StandardWorkspace;
import io.sluice.core.database.Column;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A column store needs neither indexes nor statistics for scans, and logs all its tables. */
final class DuckDbWorkspace extends StandardWorkspace {
  private static final Pattern PLAIN_INDEX = Pattern.compile("(?i)\\s*create\\s+index\\b");

  private final String catalog;
  private final MemoryLimit memory;
  private final FailedCommits failedCommits;
  private final DiskRoom room;

  DuckDbWorkspace(DuckDbSyntax syntax, String schema, String file) {
    super(syntax, schema);
    this.failedCommits = FailedCommits.of(file);
    this.memory = MemoryLimit.of(file);
    this.room = new DiskRoom(file);
    this.catalog = syntax.catalog();
  }

  @Override
  public List<String> schemaStatements() {
    return List.of(
        "create schema if not exists " + syntax.quote(catalog) + "." + syntax.quote(schema));
  }

  @Override
  public Optional<String> lasting(String statement) {
    return PLAIN_INDEX.matcher(statement).lookingAt() ? Optional.empty() : Optional.of(statement);
  }

  @Override
  public void prepareForSets(Session session) {
    memory.liftedSetting().ifPresent(session::execute);
  }

  @Override
  public void learnFrom(DatabaseException failure) {
    if (failure.getMessage().startsWith("Out of Memory")) {
      memory.lift();
    }
  }

  @Override
  public void beforeCommit() throws SQLException {
    room.require();
  }

  @Override
  public void contain(DatabaseException failure, Connection connection) {
    failedCommits.contain(failure.getMessage(), connection);
  }

  @Override
  public boolean awaitsReopening() {
    return failedCommits.awaitsReopening();
  }

  @Override
  public void reset(Session session) {
    // DuckDB closes a file with its last connection, so the pool is given another one first.
    if (!awaitsReopening()) {
      session.database().read(other -> true);
    }
    super.reset(session);
  }

  /** DuckDB has neither triggers nor functions that change a setting or make a table. */
  @Override
  public void resetAfterRowsOnly(Session session) {}

  @Override
  public void create(
      Session session, TableName table, List<Column> columns, Durability durability) {
    session.execute("create table " + syntax.table(table) + " " + definitions(columns));
  }

  /**
   * Counting the rows as they come takes one thread. A table's own numbers let all of them copy.
   */
  @Override
  public long createCopy(
      Session session,
      TableName table,
      TableName source,
      UnaryOperator<String> query,
      Durability durability) {
    String number = isNumberedWithoutGaps(session, source) ? "rowid + 1" : syntax.arrivalNumber();
    return createAs(session, table, query.apply(number), durability);
  }

  /** A view has no numbers, a column can hide them, and deleted rows leave theirs unused. */
  private boolean isNumberedWithoutGaps(Session session, TableName table) {
    return session.exists(
            "duckdb_tables() where database_name = ? and schema_name = ? and table_name = ? and sql not ilike '%rowid%'",
            catalog, table.schema(), table.name())
        && session.number("select max(rowid) + 1 - count(*) from " + syntax.table(table)) == 0;
  }

  @Override
  public long createAs(Session session, TableName table, String query, Durability durability) {
    session.execute("create table " + syntax.table(table) + " as " + query);
    return session.number("select count(*) from " + syntax.table(table));
  }

  @Override
  public void analyze(Session session, TableName table) {}

  @Override
  public void index(Session session, TableName table, String column) {}

  @Override
  public boolean isNearlySorted(Session session, TableName table, String column) {
    return startsSorted(session, table, column);
  }

  @Override
  protected String tablesQuery() {
    return "select table_name from duckdb_tables() where database_name = %s and lower(schema_name) = lower(?)"
        .formatted(syntax.text(catalog));
  }
}
