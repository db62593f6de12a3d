package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.StandardWorkspace;
import io.sluice.core.database.Column;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A column store needs neither indexes nor statistics for scans, and logs all its tables. */
final class DuckDbWorkspace extends StandardWorkspace {
  private static final Pattern PLAIN_INDEX = Pattern.compile("(?i)\\s*create\\s+index\\b");

  private final String catalog;
  private final MemoryLimit memory;

  DuckDbWorkspace(DuckDbSyntax syntax, String schema, MemoryLimit memory) {
    super(syntax, schema);
    this.memory = memory;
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
  public void reset(Session session) {
    // DuckDB closes a file with its last connection, so the pool is given another one first.
    session.database().read(other -> true);
    super.reset(session);
  }

  /** DuckDB has neither triggers nor functions that change a setting or make a table. */
  @Override
  public void resetAfterRowsOnly(Session session) {}

  @Override
  public void create(
      Session session, TableName table, List<Column> columns, Durability durability) {
    List<Column> stored =
        durability == Durability.FAST
            ? columns.stream().map(DuckDbWorkspace::uncompressed).toList()
            : columns;
    session.execute("create table " + syntax.table(table) + " " + definitions(stored));
  }

  /** Compressing text takes longer than all else, and the table is soon dropped. */
  private static Column uncompressed(Column column) {
    return column.type().sql().equals("VARCHAR")
        ? new Column(
            column.name(), SqlType.of(SqlType.Kind.TEXT, "VARCHAR using compression uncompressed"))
        : column;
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
    if (!isPlainTable(session, source) || !hasNoGaps(session, source)) {
      return super.createCopy(session, table, source, query, durability);
    }
    String rows = query.apply("rowid + 1");
    create(session, table, session.dialect().catalog().describe(session, rows), durability);
    return session.execute("insert into " + syntax.table(table) + " " + rows);
  }

  /** A column could hide the numbers, and a description leaves collations out. */
  private boolean isPlainTable(Session session, TableName table) {
    return session.exists(
        "duckdb_tables() where database_name = ? and schema_name = ? and table_name = ? and not regexp_matches(sql, '(?i)rowid|collate')",
        catalog,
        table.schema(),
        table.name());
  }

  /** Deleted rows leave their numbers unused. */
  private boolean hasNoGaps(Session session, TableName table) {
    return session.number("select max(rowid) + 1 - count(*) from " + syntax.table(table)) == 0;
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
