package io.sluice.core.database;

/**
 * A column's type. A domain is its base type; its constraints are checks of the table.
 *
 * @param sql how the database spells it in a column definition
 * @param size the most characters of text or bytes of binary, the digits of a decimal, or the bits
 *     of an integer or float; 0 where there is no limit
 * @param scale the decimals of a decimal, or of the seconds of a time or timestamp
 * @param unsigned whether a number may not be negative
 */
public record SqlType(Kind kind, String sql, int size, int scale, boolean unsigned) {

  /**
   * The families of types. Each has one <em>canonical text</em>, the same on every database, in
   * which values are bulk-loaded, cross databases and rest in the error stack.
   */
  public enum Kind {
    /** {@code true} or {@code false}. */
    BOOLEAN,
    /** {@code -12}. */
    INTEGER,
    /** {@code -0.50}: no exponent, and as many decimals as the scale where there is one. */
    DECIMAL,
    /** {@code 1.5} or {@code 1.5e-7}, with enough digits to give the same value again. */
    FLOAT,
    /** The text itself. */
    TEXT,
    /** {@code 2024-02-29}. */
    DATE,
    /** {@code 08:30:00}, with up to nine decimals. */
    TIME,
    /** {@code 2024-02-29 08:30:00}, with up to nine decimals. */
    TIMESTAMP,
    /** A timestamp in UTC, followed by {@code +00}. */
    TIMESTAMP_WITH_ZONE,
    /** {@code \x00ff}. */
    BINARY,
    /** Whatever the database prints and reads: uuid, json, enums, arrays, intervals. */
    OTHER;

    public boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == FLOAT;
    }

    public boolean hasDate() {
      return this == DATE || this == TIMESTAMP || this == TIMESTAMP_WITH_ZONE;
    }
  }

  public static SqlType of(Kind kind, String sql) {
    return new SqlType(kind, sql, 0, 0, false);
  }

  /** Whether any text at all is a value of this type. */
  public boolean holdsAnyText() {
    return kind == Kind.TEXT && size == 0;
  }

  /** What to say after a value that does not convert to this type. */
  public String complaint() {
    return switch (kind) {
      case BOOLEAN -> "is neither true nor false";
      case INTEGER -> "is not an integer";
      case DECIMAL, FLOAT -> size == 0 ? "is not a number" : "is not a number that fits " + sql;
      case TEXT ->
          size == 0 ? "does not fit " + sql : "is longer than %d characters".formatted(size);
      case DATE -> "is not a date";
      case TIME -> "is not a time of day";
      case TIMESTAMP, TIMESTAMP_WITH_ZONE -> "is not a date and time";
      case BINARY, OTHER -> "is not a value of the type " + sql;
    };
  }

  /**
   * Whether its values may be texts. An expression in SQLite has no type but that of each value.
   */
  public boolean mayBeText() {
    return kind == Kind.TEXT || sql.isEmpty();
  }
}
