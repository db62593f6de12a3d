package io.sluice.connectors.duckdb;

import io.sluice.core.database.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Optional;
import org.duckdb.DuckDBAppender;

/** Gives the appender the value that DuckDB would cast a canonical text to, for the usual types. */
final class AppendedValues {
  static final Writer TEXT = DuckDBAppender::append;

  private static final int DIGITS_OF_A_LONG = 18;
  private static final int DECIMALS_START = "08:30:00.".length();

  /** Appends one value. */
  interface Writer {
    void append(DuckDBAppender appender, String text) throws SQLException;
  }

  private AppendedValues() {}

  /** Empty for a type whose texts DuckDB must cast itself. */
  static Optional<Writer> writer(SqlType type) {
    if (type.kind() == SqlType.Kind.DECIMAL && type.size() <= DIGITS_OF_A_LONG) {
      return Optional.of(
          (to, text) ->
              to.append(new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP)));
    }
    return Optional.ofNullable(
        switch (type.sql()) {
          case "VARCHAR" -> TEXT;
          case "BOOLEAN" -> (to, text) -> to.append(text.equals("true"));
          case "SMALLINT" -> (to, text) -> to.append(Short.parseShort(text));
          case "INTEGER" -> (to, text) -> to.append(Integer.parseInt(text));
          case "BIGINT" -> (to, text) -> to.append(Long.parseLong(text));
          case "DOUBLE" -> (to, text) -> to.append(Double.parseDouble(text));
          case "DATE" ->
              (to, text) ->
                  to.appendEpochDays(
                      isInfinite(text) ? sign(text) * Integer.MAX_VALUE : days(text));
          case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" ->
              (to, text) ->
                  to.appendEpochMicros(
                      isInfinite(text) ? sign(text) * Long.MAX_VALUE : microseconds(text));
          default -> null;
        });
  }

  /** DuckDB keeps an infinity as the type's greatest number, or its negative. */
  private static boolean isInfinite(String text) {
    return text.endsWith("infinity");
  }

  private static int sign(String text) {
    return text.startsWith("-") ? -1 : 1;
  }

  /** A year has four digits or five. */
  private static int days(String text) {
    int at = text.indexOf('-');
    LocalDate date =
        LocalDate.of(
            number(text, 0, at), number(text, at + 1, at + 3), number(text, at + 4, at + 6));
    return (int) date.toEpochDay();
  }

  /** DuckDB cuts further decimals off. */
  private static long microseconds(String text) {
    int at = text.indexOf(' ') + 1;
    long hours = days(text) * 24L + number(text, at, at + 2);
    long units = (hours * 60 + number(text, at + 3, at + 5)) * 60 + number(text, at + 6, at + 8);
    int end = text.contains("+") ? text.indexOf('+') : text.length();
    for (int i = at + DECIMALS_START; i < at + DECIMALS_START + 6; i++) {
      units = units * 10 + (i < end ? number(text, i, i + 1) : 0);
    }
    return units;
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }
}
