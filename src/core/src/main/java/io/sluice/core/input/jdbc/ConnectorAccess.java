package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.ConnectionSource;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Database;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Failure;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.Snapshots;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.sql.ParameterValue;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a database that Sluice knows, which writes the canonical text itself. */
final class ConnectorAccess implements ForeignAccess {
  /** A dialect wants a work schema's name, but reading a source never uses it. */
  private static final String UNUSED_WORK_SCHEMA = "sluice";

  private static final SqlType TIMESTAMP = new SqlType(Kind.TIMESTAMP, "timestamp", 0, 6, false);

  private final Connector connector;
  private final ConnectionSettings settings;
  private final Path projectFolder;

  ConnectorAccess(Connector connector, ConnectionSettings settings, Path projectFolder) {
    this.connector = connector;
    this.settings = settings;
    this.projectFolder = projectFolder;
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public String tableQuery(String writtenTableName) {
    return read(
        session ->
            session
                .dialect()
                .catalog()
                .find(session, writtenTableName)
                .map(table -> "select * from " + session.dialect().syntax().table(table.name()))
                .orElseThrow(
                    () ->
                        SluiceException.invalid(
                            "There is no table %s in the connection '%s'. Check its name and schema"
                                .formatted(writtenTableName, name()))));
  }

  @Override
  public Optional<TableShape> table(String written) {
    return read(session -> session.dialect().catalog().find(session, written));
  }

  @Override
  public Map<String, TableShape> tablesIn(@Nullable String schema) {
    return read(
        session -> {
          Dialect dialect = session.dialect();
          Definitions definitions =
              dialect
                  .definitions()
                  .orElseThrow(
                      () ->
                          SluiceException.invalid(
                              "Sluice cannot list the tables of %s. Give 'each' a list of them"
                                  .formatted(dialect.name())));
          Map<String, TableShape> tables = new LinkedHashMap<>();
          for (TableName name : definitions.tablesIn(session, schema)) {
            String sql = dialect.syntax().table(name);
            dialect.catalog().find(session, sql).ifPresent(table -> tables.put(sql, table));
          }
          return tables;
        });
  }

  @Override
  public Query prepare(
      String query, Map<String, ParameterValue> parameters, @Nullable Bounds bound) {
    return prepare(query, parameters, bound, null);
  }

  /** The same for the rows that also meet a condition, in which they are {@code q}. */
  Query prepare(
      String query,
      Map<String, ParameterValue> parameters,
      @Nullable Bounds bound,
      @Nullable String condition) {
    return read(
        session -> {
          Syntax syntax = session.dialect().syntax();
          Conversions conversions = session.dialect().conversions();
          String filled = new Parameters(parameters).nested(session, query);
          List<Column> described = session.dialect().catalog().describe(session, filled);
          List<Column> columns = portable(conversions, described);
          String texts =
              described.stream()
                  .map(
                      each ->
                          portableText(conversions, "q." + syntax.quote(each.name()), each.type()))
                  .collect(Collectors.joining(", "));
          String rows = rows(session, filled, columns, bound);
          String sql =
              condition == null
                  ? "select %s from %s".formatted(texts, rows)
                  : "select %s from (select * from %s) q where %s"
                      .formatted(texts, rows, condition);
          return new Query(columns, connection -> connector.cursor(connection, sql));
        });
  }

  /** What follows {@code from} for a query's rows within the bounds, as {@code q}. */
  String rows(
      Session session,
      String query,
      Map<String, ParameterValue> parameters,
      @Nullable Bounds bound) {
    String filled = new Parameters(parameters).nested(session, query);
    return rows(
        session,
        filled,
        portable(
            session.dialect().conversions(), session.dialect().catalog().describe(session, filled)),
        bound);
  }

  private static String rows(
      Session session, String filled, List<Column> columns, @Nullable Bounds bound) {
    String all = "(%s) q".formatted(filled);
    if (bound == null) {
      return all;
    }
    Dialect dialect = session.dialect();
    Column column = ForeignAccess.columnOf(bound, columns);
    return all
        + ForeignAccess.within(
            dialect.syntax().quote(column.name()),
            bound,
            text -> literal(dialect.conversions(), text, column));
  }

  Optional<Snapshots> snapshots() {
    return connector.snapshots();
  }

  @Override
  public Connection connect() throws SQLException {
    return connector.connectToRead(settings.url(), settings.credentials(), projectFolder);
  }

  @Override
  public boolean isPassing(SQLException exception) {
    Failure failure = connector.failures().classify(exception);
    return failure == Failure.CONNECTION || failure == Failure.PASSING;
  }

  @Override
  public String message(SQLException exception) {
    return connector.failures().message(exception);
  }

  /** A look-back can take a number's bound out of its column's range, so it has no type. */
  private static String literal(Conversions conversions, String text, Column column) {
    Kind kind = ForeignAccess.kindOf(text, column);
    if (kind == Kind.INTEGER || kind == Kind.DECIMAL) {
      return new BigDecimal(text).toPlainString();
    }
    return conversions.literal(
        text, kind == column.type().kind() ? column.type() : conversions.holding(TIMESTAMP));
  }

  <T> T read(Function<Session, T> work) {
    try (Database database =
        new Database(name(), connector, new ConnectionSource(this::connect), UNUSED_WORK_SCHEMA)) {

      return database.read(work);
    }
  }

  private static List<Column> portable(Conversions conversions, List<Column> columns) {
    return columns.stream()
        .map(each -> new Column(each.name(), portable(conversions, each.type())))
        .toList();
  }

  /** A type whose text follows a locale leaves its database in the form in which it arrives. */
  private static SqlType portable(Conversions conversions, SqlType type) {
    return type.kind() == Kind.OTHER ? conversions.arrivingAs(type) : type;
  }

  private static String portableText(Conversions conversions, String value, SqlType type) {
    SqlType portable = portable(conversions, type);
    return conversions.asText(conversions.convert(value, type, portable), portable);
  }
}
