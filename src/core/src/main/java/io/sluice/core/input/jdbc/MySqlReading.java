package io.sluice.core.input.jdbc;

import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.jdbc.ForeignAccess.TextReader;
import io.sluice.core.mapping.ConnectionSettings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads MySQL, through its own driver or MariaDB's. Left to themselves, the drivers make {@code
 * true} of a {@code tinyint(1)} of 5, null of a zero date and six digits of a float, and move times
 * between zones. So the server is asked for such values in a form that they pass on as it is.
 */
final class MySqlReading {
  private static final Set<String> WHOLE_NUMBERS = Set.of("BIT", "BOOLEAN", "TINYINT", "YEAR");

  private MySqlReading() {}

  static boolean serves(String url) {
    return url.startsWith("jdbc:mysql") || url.startsWith("jdbc:mariadb:");
  }

  /** A TIMESTAMP comes in the session's zone, and a slow reader would be cut off after a minute. */
  static Connection connect(Driver driver, ConnectionSettings settings) throws SQLException {
    Properties properties = settings.credentials();
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("useCursorFetch", "true");
    properties.setProperty("allowLocalInfile", "false");
    Connection connection = driver.connect(settings.url(), properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute("set time_zone = '+00:00', net_write_timeout = 3600");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** A column, with the type that its values have on the server. */
  static Column corrected(Column column) {
    SqlType type = column.type();
    String name = family(type);
    if (WHOLE_NUMBERS.contains(name) && !(name.equals("BIT") && type.kind() == Kind.BOOLEAN)) {
      return new Column(
          column.name(), new SqlType(Kind.INTEGER, name, Long.SIZE, 0, name.equals("BIT")));
    }
    return name.equals("FLOAT")
        ? new Column(column.name(), new SqlType(Kind.FLOAT, name, Float.SIZE, 0, false))
        : column;
  }

  /** The query with its columns in the forms that {@link #reader} takes. */
  static String over(String query, List<Column> columns) {
    return columns.stream()
        .map(column -> selected("r.`" + column.name().replace("`", "``") + "`", column.type()))
        .collect(Collectors.joining(", ", "select ", " from (" + query + ") r"));
  }

  private static String selected(String column, SqlType type) {
    if (isTemporal(type)) {
      return "cast(" + column + " as char)";
    }
    if (WHOLE_NUMBERS.contains(family(type))) {
      return "cast(" + column + " + 0 as char)";
    }
    return type.kind() == Kind.FLOAT ? column + " * 1e0" : column;
  }

  static TextReader reader(SqlType type) {
    if (isTemporal(type)) {
      return (row, column) -> {
        String text = row.getString(column);
        return text != null && text.contains(".") ? text.replaceFirst("[.]?0*$", "") : text;
      };
    }
    return WHOLE_NUMBERS.contains(family(type))
        ? ResultSet::getString
        : JdbcValues.reader(type.kind());
  }

  /** A value to bind. A time goes as text in UTC, which no driver moves. */
  static @Nullable Object argument(@Nullable Object value) {
    return value instanceof OffsetDateTime || value instanceof LocalDateTime
        ? CanonicalText.TIMESTAMP.format((TemporalAccessor) value)
        : value;
  }

  private static boolean isTemporal(SqlType type) {
    return type.kind().hasDate() || type.kind() == Kind.TIME;
  }

  private static String family(SqlType type) {
    return type.sql().toUpperCase(Locale.ROOT).replaceFirst("[ (].*", "");
  }
}
