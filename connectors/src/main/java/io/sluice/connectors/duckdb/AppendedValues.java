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
  private static final int DECIMALS_START = "2024-02-29 08:30:00.".length();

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
          case "DATE" -> (to, text) -> to.appendEpochDays((int) days(text));
          case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" ->
              (to, text) -> to.appendEpochMicros(microseconds(text));
          default -> null;
        });
  }

  private static long days(String text) {
    return LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10)).toEpochDay();
  }

  /** DuckDB cuts further decimals off. */
  private static long microseconds(String text) {
    long hours = days(text) * 24 + number(text, 11, 13);
    long units = (hours * 60 + number(text, 14, 16)) * 60 + number(text, 17, 19);
    int end = text.contains("+") ? text.indexOf('+') : text.length();
    for (int i = DECIMALS_START; i < DECIMALS_START + 6; i++) {
      units = units * 10 + (i < end ? number(text, i, i + 1) : 0);
    }
    return units;
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }
}
