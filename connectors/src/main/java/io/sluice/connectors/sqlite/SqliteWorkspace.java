package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.StandardWorkspace;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class SqliteWorkspace extends StandardWorkspace {
  private static final Pattern NEW_INDEX =
      Pattern.compile("(?i)(create index if not exists )(\\w+) ");
  private static final Pattern NEW_VIEW = Pattern.compile("(?i)create or replace view (\\S+)");
  private static final String IF_NEW = "add column if not exists";

  SqliteWorkspace(Syntax syntax, String schema) {
    super(syntax, schema);
  }

  @Override
  public List<String> schemaStatements() {
    return List.of();
  }

  /**
   * All indexes of a file share their names. A column is added in the commit that notes the
   * version.
   */
  @Override
  public Optional<String> lasting(String statement) {
    return Optional.of(
        NEW_INDEX
            .matcher(
                NEW_VIEW
                    .matcher(statement.replace(IF_NEW, "add column"))
                    .replaceFirst("drop view if exists $1; create view $1"))
            .replaceFirst(
                index ->
                    Matcher.quoteReplacement(
                        index.group(1)
                            + syntax.table(new TableName(schema, index.group(2)))
                            + " ")));
  }

  /** The driver's execute would run only the first of two statements. */
  @Override
  public void define(Session session, String statement) {
    try (Statement script = session.connection().createStatement()) {
      script.executeUpdate(statement);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void prepareForSets(Session session) {}

  @Override
  public void resetAfterRowsOnly(Session session) {}

  @Override
  public void create(
      Session session, TableName table, List<Column> columns, Durability durability) {
    List<Column> stored = new ArrayList<>();
    for (Column column : columns) {
      // Only this spelling makes a column the key by which SQLite keeps the rows anyway.
      boolean isKey = stored.isEmpty() && column.name().equals(ROW_NUMBER);
      stored.add(stored(column, isKey ? "integer primary key" : SqliteTypes.staged(column.type())));
    }
    session.execute("create table " + syntax.table(table) + " " + definitions(stored));
  }

  @Override
  public void addColumns(Session session, TableName table, List<Column> columns) {
    super.addColumns(
        session,
        table,
        columns.stream().map(column -> stored(column, SqliteTypes.staged(column.type()))).toList());
  }

  private static Column stored(Column column, String type) {
    return new Column(column.name(), SqlType.of(column.type().kind(), type));
  }

  /** CREATE TABLE AS would keep only the affinity of each type. */
  @Override
  public long createAs(Session session, TableName table, String query, Durability durability) {
    create(session, table, session.dialect().catalog().describe(session, query), durability);
    return session.execute("insert into " + syntax.table(table) + " " + query);
  }

  @Override
  public void analyze(Session session, TableName table) {}

  @Override
  public void index(Session session, TableName table, String column) {
    if (!column.equals(ROW_NUMBER)) {
      session.execute(
          "create index if not exists %s on %s (%s)"
              .formatted(
                  syntax.table(new TableName(table.schema(), table.name() + "$" + column)),
                  syntax.table(table),
                  syntax.quote(column)));
    }
  }

  @Override
  protected String tablesQuery() {
    return "select substr(name, length(?1) + 2) from sqlite_schema where type = 'table' and instr(name, ?1 || '_') = 1";
  }
}
