package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TextCursor;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.sql.ParameterValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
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

  String tableQuery(String writtenTableName);

  Optional<TableShape> table(String written);

  /** A schema's tables in name order, by their SQL. Null is the connection's own schema. */
  Map<String, TableShape> tablesIn(@Nullable String schema);

  Query prepare(String query, Map<String, ParameterValue> parameters, @Nullable Bounds bound);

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
  static Column columnOf(Bounds bound, List<Column> columns) {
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
  static Kind kindOf(String bound, Column column) {
    Kind kind = column.type().kind();
    return kind == Kind.DATE && bound.contains(":") ? Kind.TIMESTAMP : kind;
  }

  /**
   * The where clause for the bounds.
   *
   * @param value gives the SQL for a bound, and is called in the order in which they stand
   */
  static String within(String column, Bounds bounds, UnaryOperator<String> value) {
    String lowest = bounds.lowest();
    String below = bounds.below();
    List<String> conditions = new ArrayList<>();
    if (lowest != null) {
      conditions.add("q.%s >= %s".formatted(column, value.apply(lowest)));
    }
    if (below != null) {
      conditions.add("q.%s < %s".formatted(column, value.apply(below)));
    }
    return conditions.isEmpty()
        ? ""
        : " where %s or q.%s is null".formatted(String.join(" and ", conditions), column);
  }
}
