package io.sluice.connectors.postgresql;

import io.sluice.core.database.SqlType;

/**
 * The type {@code money} and its arrays. Their text follows {@code lc_monetary}, by which {@code
 * 12,50} may be 1250, so values come and go as {@code numeric}.
 */
final class Money {
  private static final SqlType NUMBERS = PostgresTypes.of("numeric[]");

  /** Money is a bigint of the currency's smallest units. */
  private static final String MOST =
      "9223372036854775807 * power(0.1, scale(cast(cast(0 as money) as numeric)))";

  private Money() {}

  static boolean is(SqlType type) {
    return type.sql().equals("money") || type.sql().equals("money[]");
  }

  /** The type of numbers that holds the values of this type of money. */
  static SqlType plain(SqlType money) {
    return PostgresTypes.isArray(money) ? NUMBERS : PostgresTypes.NUMERIC;
  }

  /** Converts a value of the {@link #plain} type; null where it is out of range. */
  static String from(String plain, SqlType money) {
    String fits =
        PostgresTypes.isArray(money)
            ? "(%2$s >= all(%1$s) and -%2$s <= all(%1$s)) is not false"
            : "abs(%s) <= %s";
    return "cast(case when %s then %s end as %s)"
        .formatted(fits.formatted(plain, MOST), plain, money.sql());
  }
}
