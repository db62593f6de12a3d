package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.JdbcCursor;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads any database through nothing but JDBC and standard SQL. */
final class DriverAccess implements ForeignAccess {
  private final ConnectionSettings settings;
  private final Driver driver;
  private final boolean isMySql;

  DriverAccess(ConnectionSettings settings, ClassLoader plugins) {
    this.settings = settings;
    this.driver =
        driver(settings, plugins)
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "No JDBC driver takes the url of the connection '%s'. Check the url, or put the driver's jar in plugins/"
                            .formatted(settings.name())));
    this.isMySql = MySqlReading.serves(settings.url());
  }

  static boolean isPluggedIn(ConnectionSettings settings, ClassLoader plugins) {
    return driver(settings, plugins)
        .filter(driver -> ForeignDatabase.isAmong(plugins, driver))
        .isPresent();
  }

  @Override
  public String name() {
    return settings.name();
  }

  private Lexicon lexicon() {
    return isMySql ? Lexicon.MYSQL : Lexicon.STANDARD;
  }

  @Override
  public String tableQuery(String writtenTableName) {
    List<Token> tokens = SqlText.of(writtenTableName, lexicon()).significant();
    boolean isName =
        tokens.size() % 2 == 1
            && IntStream.range(0, tokens.size())
                .allMatch(i -> i % 2 == 0 ? tokens.get(i).isName() : tokens.get(i).is("."));
    if (!isName) {
      throw SluiceException.invalid(
          "'%s' is not a table's name. Quote its parts as SQL does, or use query"
              .formatted(writtenTableName));
    }
    return "select * from " + new SqlText(tokens);
  }

  @Override
  public Optional<TableShape> table(String written) {
    List<String> parts =
        SqlText.of(written, lexicon()).significant().stream()
            .filter(Token::isName)
            .map(Token::name)
            .toList();
    try (Connection connection = open()) {
      JdbcCatalog catalog = new JdbcCatalog(connection);
      Optional<TableName> name = catalog.find(parts);
      return name.isEmpty() ? Optional.empty() : Optional.of(catalog.keysOf(name.get()));
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public Map<String, TableShape> tablesIn(@Nullable String schema) {
    try (Connection connection = open()) {
      JdbcCatalog catalog = new JdbcCatalog(connection);
      Map<String, TableShape> tables = new LinkedHashMap<>();
      for (TableName name : catalog.tablesIn(schema)) {
        tables.put(catalog.quoted(name), catalog.keysOf(name));
      }
      return tables;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public Query prepare(
      String query, Map<String, ParameterValue> parameters, @Nullable Bounds bound) {
    List<@Nullable Object> arguments = new ArrayList<>();
    String sql =
        SqlText.of(query, lexicon())
            .nestable()
            .withParameters(
                name -> {
                  arguments.add(JdbcValues.argument(new Parameters(parameters).value(name)));
                  return "?";
                });
    try (Connection connection = open()) {
      List<Column> columns =
          describe(connection, sql, arguments).stream()
              .map(column -> isMySql ? MySqlReading.corrected(column) : column)
              .toList();
      if (bound != null) {
        Column column = ForeignAccess.columnOf(bound, columns);
        String quote = connection.getMetaData().getIdentifierQuoteString().strip();
        String quoted = quote + column.name().replace(quote, quote + quote) + quote;
        sql =
            "select * from ("
                + sql
                + ") q"
                + ForeignAccess.within(
                    quoted,
                    bound,
                    text -> {
                      arguments.add(JdbcValues.value(text, ForeignAccess.kindOf(text, column)));
                      return "?";
                    });
      }
      List<TextReader> readers =
          columns.stream()
              .map(Column::type)
              .map(type -> isMySql ? MySqlReading.reader(type) : JdbcValues.reader(type.kind()))
              .toList();
      if (isMySql) {
        arguments.replaceAll(MySqlReading::argument);
      }
      String complete = isMySql ? MySqlReading.over(sql, columns) : sql;
      return new Query(
          columns,
          open ->
              JdbcCursor.of(
                  ForeignAccess.prepare(open, complete, arguments),
                  (row, column) -> readers.get(column - 1).read(row, column)));
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public Connection connect() throws SQLException {
    return isMySql
        ? MySqlReading.connect(driver, settings)
        : driver.connect(settings.url(), settings.credentials());
  }

  @Override
  public boolean isPassing(SQLException exception) {
    String state = String.valueOf(exception.getSQLState());
    return state.startsWith("08")
        || state.startsWith("40")
        || exception instanceof SQLTransientException
        || exception instanceof SQLRecoverableException
        || exception instanceof SQLNonTransientConnectionException;
  }

  @Override
  public String message(SQLException exception) {
    String message = String.valueOf(exception.getMessage()).replace(settings.url(), "(the url)");
    String password = settings.password();
    if (password != null && !password.isEmpty()) {
      message = message.replace(password, "(the password)");
    }
    return message.strip().replaceAll("\\s*\\R\\s*", " ");
  }

  private static List<Column> describe(
      Connection connection, String sql, List<@Nullable Object> arguments) throws SQLException {
    try (PreparedStatement statement = ForeignAccess.prepare(connection, sql, arguments)) {
      ResultSetMetaData columns = statement.getMetaData();
      if (columns != null) {
        return JdbcValues.columns(columns);
      }
      // JDBC lets a driver know the columns only once the query runs.
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery()) {
        return JdbcValues.columns(rows.getMetaData());
      }
    }
  }

  /** DriverManager would hide the drivers of another class loader. */
  private static Optional<Driver> driver(ConnectionSettings settings, ClassLoader plugins) {
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, plugins)) {
        if (driver.acceptsURL(settings.url())) {
          return Optional.of(driver);
        }
      }
    } catch (SQLException | ServiceConfigurationError | LinkageError e) {
      throw new SluiceException(
          SluiceException.Kind.INVALID,
          "A JDBC driver in plugins/ cannot be loaded. Check that it is whole and runs on this Java: "
              + e.getMessage(),
          e);
    }
    return Optional.empty();
  }
}
