package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.util.List;
import java.util.Locale;

/**
 * What Sluice makes of SQLite's declared types. SQLite itself only derives an affinity from the
 * name, and stores any value in any column.
 */
final class SqliteTypes {
  static final SqlType TEXT = SqlType.of(Kind.TEXT, "text");
  static final SqlType INTEGER = TypeName.sized(Kind.INTEGER, "bigint", Long.SIZE, 0);
  static final SqlType DOUBLE = TypeName.sized(Kind.FLOAT, "double", Double.SIZE, 0);

  /** The type of an expression, and of a column that declares none. */
  static final SqlType ANY = SqlType.of(Kind.OTHER, "");

  /** The digits that survive a double. */
  private static final int DOUBLE_DIGITS = 15;

  /** A decimal whose name makes SQLite keep its text. */
  private static final String WIDE = "decimal_text";

  /** A decimal that stays a float when it is whole, so that 10.00 / 4 is not 2. */
  private static final String STAGED = "decimal_real";

  private static final String COLLATE = " collate ";

  private SqliteTypes() {}

  /** The type of a column, by SQLite's rules for affinity where the name says no more. */
  static SqlType declared(String written) {
    TypeName name = TypeName.of(written);
    String words = name.words();
    if (List.of("decimal", "numeric", "num", WIDE, STAGED).contains(words)) {
      int digits = name.argument(0, 0);
      int scale = name.argument(1, 0);
      return decimal(words.equals(WIDE) ? WIDE : "decimal", digits, scale);
    }
    if (words.contains("int")) {
      return INTEGER;
    }
    if (words.matches(".*(char|clob|text).*")) {
      return TEXT;
    }
    if (words.matches(".*(real|floa|doub).*")) {
      return DOUBLE;
    }
    if (words.isEmpty() || words.equals("any")) {
      return ANY;
    }
    return name.standard(words).map(SqliteTypes::holding).orElse(SqlType.of(Kind.OTHER, words));
  }

  static SqlType holding(SqlType type) {
    int size = type.size();
    int scale = type.scale();
    return switch (type.kind()) {
      case BOOLEAN -> SqlType.of(Kind.BOOLEAN, "boolean");
      case INTEGER ->
          size == 0 || size > Long.SIZE - (type.unsigned() ? 1 : 0)
              ? decimal(WIDE, 0, 0)
              : new SqlType(Kind.INTEGER, INTEGER.sql(), size, 0, type.unsigned());
      case DECIMAL -> decimal(size == 0 || size > DOUBLE_DIGITS ? WIDE : "decimal", size, scale);
      case FLOAT -> TypeName.sized(Kind.FLOAT, DOUBLE.sql(), size, 0);
      case TEXT -> TypeName.sized(Kind.TEXT, TEXT.sql(), size, 0);
      case DATE -> SqlType.of(Kind.DATE, "date");
      case TIME -> moment(type, "time");
      case TIMESTAMP -> moment(type, "timestamp");
      case TIMESTAMP_WITH_ZONE -> moment(type, "timestamptz");
      case BINARY -> TypeName.sized(Kind.BINARY, "blob", size, 0);
      case OTHER -> TEXT;
    };
  }

  static SqlType collated(SqlType type, String collation) {
    return type.kind() != Kind.TEXT || collation.equalsIgnoreCase("binary")
        ? type
        : SqlType.of(Kind.TEXT, TEXT.sql() + COLLATE + collation.toLowerCase(Locale.ROOT));
  }

  /** The COLLATE clause of a type, or nothing. */
  static String collation(SqlType type) {
    int start = type.sql().indexOf(COLLATE);
    return start < 0 ? "" : type.sql().substring(start);
  }

  static boolean isKeptAsText(SqlType type) {
    return type.sql().startsWith(WIDE);
  }

  /** Whether a decimal may have more digits than its column keeps. */
  static boolean mayLoseDigits(SqlType type) {
    return type.kind() == Kind.DECIMAL
        && !isKeptAsText(type)
        && (type.size() == 0 || type.size() > DOUBLE_DIGITS);
  }

  /** Whether values of the type are best floats, also when they are whole. */
  static boolean isFraction(SqlType type) {
    return type.kind() == Kind.DECIMAL
        && type.scale() > 0
        && !isKeptAsText(type)
        && !mayLoseDigits(type);
  }

  /** How a scratch table declares the type. */
  static String staged(SqlType type) {
    if (isKeptAsText(type)) {
      return type.sql() + COLLATE + Functions.DECIMAL_ORDER;
    }
    return isFraction(type) ? type.sql().replace("decimal", STAGED) : type.sql();
  }

  private static SqlType decimal(String name, int digits, int scale) {
    return TypeName.sized(
        Kind.DECIMAL,
        digits == 0 ? name : "%s(%d,%d)".formatted(name, digits, scale),
        digits,
        scale);
  }

  private static SqlType moment(SqlType type, String name) {
    return TypeName.sized(type.kind(), "%s(%d)".formatted(name, type.scale()), 0, type.scale());
  }
}
