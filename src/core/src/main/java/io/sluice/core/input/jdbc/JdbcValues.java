package io.sluice.core.input.jdbc;

import static io.sluice.core.database.CanonicalText.TIMESTAMP;
import static io.sluice.core.database.CanonicalText.UTC;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.jdbc.ForeignAccess.TextReader;
import io.sluice.core.sql.ParameterValue;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes values between canonical text and any JDBC driver. Only {@code java.time} is used, so the
 * JVM's zone plays no part.
 */
final class JdbcValues {
  /** Drivers give a decimal that has no limit a precision beyond this. */
  private static final int MOST_DIGITS = 1_000;

  private static final int MICROSECONDS = 6;
  private static final String BYTES = "\\x";

  private JdbcValues() {}

  static List<Column> columns(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(new Column(metadata.getColumnLabel(i), type(metadata, i)));
    }
    return columns;
  }

  static TextReader reader(Kind kind) {
    return switch (kind) {
      case BOOLEAN ->
          (row, column) -> {
            boolean value = row.getBoolean(column);
            return row.wasNull() ? null : String.valueOf(value);
          };
      case INTEGER, DECIMAL, FLOAT ->
          (row, column) -> text(row.getObject(column), JdbcValues::number);
      case DATE -> as(LocalDate.class, LocalDate::toString);
      case TIME -> as(LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME::format);
      case TIMESTAMP -> as(LocalDateTime.class, TIMESTAMP::format);
      case TIMESTAMP_WITH_ZONE ->
          as(
              OffsetDateTime.class,
              value -> TIMESTAMP.format(value.withOffsetSameInstant(ZoneOffset.UTC)) + UTC);
      case BINARY ->
          (row, column) ->
              text(row.getBytes(column), bytes -> BYTES + HexFormat.of().formatHex(bytes));
      case TEXT, OTHER -> ResultSet::getString;
    };
  }

  /** A parameter as the object to bind. */
  static @Nullable Object argument(ParameterValue parameter) {
    String text = parameter.text();
    return text == null ? null : value(text, kindNamed(parameter.type().toLowerCase(Locale.ROOT)));
  }

  /** Canonical text as the object to bind. */
  static Object value(String text, Kind kind) {
    try {
      return switch (kind) {
        case BOOLEAN -> Boolean.valueOf(text);
        case INTEGER, DECIMAL -> new BigDecimal(text);
        case FLOAT -> Double.valueOf(text);
        case DATE -> LocalDate.parse(text);
        case TIME -> LocalTime.parse(text);
        case TIMESTAMP -> LocalDateTime.parse(text, TIMESTAMP);
        case TIMESTAMP_WITH_ZONE ->
            LocalDateTime.parse(text.replace(UTC, ""), TIMESTAMP).atOffset(ZoneOffset.UTC);
        case BINARY -> HexFormat.of().parseHex(text.replace(BYTES, ""));
        case TEXT, OTHER -> text;
      };
    } catch (IllegalArgumentException | java.time.DateTimeException e) {
      throw SluiceException.failed(
          "'%s' is not a value of the type that the source's query needs".formatted(text), e);
    }
  }

  private static Kind kindNamed(String type) {
    return switch (type.replaceFirst("[ (].*", "")) {
      case "boolean", "bool" -> Kind.BOOLEAN;
      case "smallint", "int", "integer", "bigint", "decimal", "numeric" -> Kind.DECIMAL;
      case "real", "float", "double" -> Kind.FLOAT;
      case "date" -> Kind.DATE;
      case "time" -> Kind.TIME;
      case "timestamp", "datetime", "timestamptz" ->
          type.contains("tz") || type.contains("with ") ? Kind.TIMESTAMP_WITH_ZONE : Kind.TIMESTAMP;
      default -> Kind.TEXT;
    };
  }

  /** Declared widths and lengths are not trusted: some databases do not keep to them. */
  private static SqlType type(ResultSetMetaData metadata, int column) throws SQLException {
    String name = String.valueOf(metadata.getColumnTypeName(column));
    int precision = metadata.getPrecision(column);
    int scale = metadata.getScale(column);
    int decimals = Math.max(scale, MICROSECONDS);
    return switch (metadata.getColumnType(column)) {
      case Types.BOOLEAN -> SqlType.of(Kind.BOOLEAN, name);
      case Types.BIT -> SqlType.of(precision <= 1 ? Kind.BOOLEAN : Kind.BINARY, name);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
          new SqlType(Kind.INTEGER, name, Long.SIZE, 0, false);
      case Types.BIGINT ->
          new SqlType(Kind.INTEGER, name, Long.SIZE, 0, !metadata.isSigned(column));
      case Types.DECIMAL, Types.NUMERIC -> {
        boolean fixed = precision > 0 && precision <= MOST_DIGITS && scale >= 0;
        yield fixed && !name.equalsIgnoreCase("decfloat")
            ? new SqlType(Kind.DECIMAL, name, precision, scale, false)
            : SqlType.of(Kind.DECIMAL, name);
      }
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          new SqlType(Kind.FLOAT, name, Double.SIZE, 0, false);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> SqlType.of(Kind.TEXT, name);
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB ->
          SqlType.of(Kind.TEXT, name);
      case Types.DATE -> SqlType.of(Kind.DATE, name);
      case Types.TIME -> new SqlType(Kind.TIME, name, 0, decimals, false);
      case Types.TIMESTAMP -> new SqlType(Kind.TIMESTAMP, name, 0, decimals, false);
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          new SqlType(Kind.TIMESTAMP_WITH_ZONE, name, 0, decimals, false);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          SqlType.of(name.equalsIgnoreCase("uuid") ? Kind.OTHER : Kind.BINARY, name);
      default -> SqlType.of(Kind.OTHER, name);
    };
  }

  private static String number(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return value.toString().replace('E', 'e').replaceFirst("\\.0(?=e|$)", "");
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static <T> TextReader as(Class<T> type, Function<T, String> print) {
    return (row, column) -> text(row.getObject(column, type), print);
  }

  private static <T> @Nullable String text(@Nullable T value, Function<T, String> print) {
    return value == null ? null : print.apply(value);
  }
}
