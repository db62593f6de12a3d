package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TextCursor;
import io.sluice.core.input.jdbc.ForeignDatabase.LowerBound;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.ParameterValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One way of reading another database. */
interface ForeignAccess {

  /** Reads a column of the current row as canonical text. */
  interface TextReader {
    @Nullable String read(ResultSet row, int column) throws SQLException;
  }

  /** Starts a query on a connection. */
  interface Start {
    TextCursor on(Connection connection) throws SQLException;
  }

  /** A query that is ready to run, and gives canonical texts. */
  record Query(List<Column> columns, Start start) {}

  /** The connection's name in the project. */
  String name();

  Lexicon lexicon();

  String tableQuery(String writtenTableName);

  Query prepare(String query, Map<String, ParameterValue> parameters, @Nullable LowerBound bound);

  Connection connect() throws SQLException;

  /** Whether trying again may work. */
  boolean isPassing(SQLException exception);

  /** The database's own words, without secrets. */
  String message(SQLException exception);

  default Connection open() {
    try {
      return connect();
    } catch (SQLException e) {
      throw new SluiceException(
          SluiceException.Kind.TRANSIENT,
          "Cannot connect to '%s'. Check that the database is up, and its url, user and password in sluice.yaml: %s"
              .formatted(name(), message(e)),
          e);
    }
  }

  default SluiceException failure(SQLException exception) {
    return new SluiceException(
        isPassing(exception) ? SluiceException.Kind.TRANSIENT : SluiceException.Kind.FAILED,
        "Cannot read from the connection '%s': %s".formatted(name(), message(exception)),
        exception);
  }

  static PreparedStatement prepare(
      Connection connection, String sql, List<@Nullable Object> arguments) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < arguments.size(); i++) {
      statement.setObject(i + 1, arguments.get(i));
    }
    return statement;
  }

  /** The column that a bound is on. */
  static Column columnOf(LowerBound bound, List<Column> columns) {
    return InputNames.find(columns, Column::name, bound.column())
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "The watermark's column %s is not among the source's: %s"
                        .formatted(
                            bound.column(),
                            columns.stream().map(Column::name).collect(Collectors.joining(", ")))));
  }

  /** The kind to compare a bound as. A look-back of hours takes a date's bound off midnight. */
  static Kind kindOf(LowerBound bound, Column column) {
    Kind kind = column.type().kind();
    return kind == Kind.DATE && bound.canonicalText().contains(":") ? Kind.TIMESTAMP : kind;
  }

  static String within(String column, String lowest) {
    return " where q.%1$s >= %2$s or q.%1$s is null".formatted(column, lowest);
  }
}
