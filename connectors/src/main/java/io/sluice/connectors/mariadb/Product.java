package io.sluice.connectors.mariadb;

/** The two servers that speak this protocol, and the spellings in which they differ. */
enum Product {
  MARIADB("MariaDB", "utf8mb4_nopad_bin", 38),
  MYSQL("MySQL", "utf8mb4_0900_bin", 30);

  /** Zero dates stay allowed, so that a table that has them can still be read and staged. */
  private static final String STRICT =
      "STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_IN_DATE,NO_ENGINE_SUBSTITUTION";

  private final String label;
  private final String exact;
  private final int mostDecimals;

  Product(String label, String exact, int mostDecimals) {
    this.label = label;
    this.exact = exact;
    this.mostDecimals = mostDecimals;
  }

  String label() {
    return label;
  }

  /** Compares letter case and trailing spaces, and wins when it meets an ordinary collation. */
  String exactCollation() {
    return exact;
  }

  int mostDecimals() {
    return mostDecimals;
  }

  /**
   * MySQL would round a second's decimals past midnight, and fail to subtract from a row's number.
   */
  String sqlMode() {
    return this == MYSQL ? STRICT + ",TIME_TRUNCATE_FRACTIONAL,NO_UNSIGNED_SUBTRACTION" : STRICT;
  }

  /** Recursion would stop at 1,000 levels, and a source's slow reader be cut off after a minute. */
  String sessionSetup() {
    String own =
        this == MYSQL
            ? "cte_max_recursion_depth = 4294967295, information_schema_stats_expiry = 0, collation_connection = "
                + exact
            : "max_recursive_iterations = 4294967295";
    return """
        set time_zone = '+00:00', lc_time_names = 'en_US', sql_quote_show_create = 1, sql_mode = '%s',
          net_write_timeout = 3600, %s;
        set session transaction isolation level read committed"""
        .formatted(sqlMode(), own);
  }

  /** The text in Sluice's own collation, which gives way to none but an explicit one. */
  String exact(String text) {
    return inCollation(text, exact);
  }

  /**
   * A cast gives its collation a column's strength, while COLLATE clashes with another COLLATE.
   * MySQL's cast names none, and takes the connection's.
   */
  String inCollation(String value, String collation) {
    String characterSet = MariaDbTypes.characterSet(collation);
    if (this == MARIADB) {
      return "cast(%s as char character set %s collate %s)"
          .formatted(value, characterSet, collation);
    }
    return collation.equals(exact)
        ? "cast(%s as char)".formatted(value)
        : "(cast(%s as char character set %s) collate %s)"
            .formatted(value, characterSet, collation);
  }

  /** Whether a collation takes {@code a} and {@code a } as equal. */
  static boolean pads(String collation) {
    return !collation.contains("nopad") && !collation.contains("_0900_");
  }

  /** An INSERT under which an explicit 0 does not draw the next AUTO_INCREMENT value. */
  String keepingZeros(String insert) {
    String mode = "sql_mode = '%s,NO_AUTO_VALUE_ON_ZERO'".formatted(sqlMode());
    return this == MARIADB
        ? "set statement %s for %s".formatted(mode, insert)
        : insert.replaceFirst("insert", "insert /*+ set_var(%s) */".formatted(mode));
  }

  /** What follows a write's verb, so that the subquery with this alias is worked out beforehand. */
  String unmerged(String alias) {
    return this == MYSQL ? "/*+ no_merge(%s) */ ".formatted(alias) : "";
  }
}
