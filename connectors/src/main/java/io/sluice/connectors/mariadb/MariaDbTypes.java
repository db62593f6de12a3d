package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.util.Map;
import java.util.regex.Pattern;

/** MariaDB's types, by the names that its catalog gives. A type of text ends with its collation. */
final class MariaDbTypes {
  /** Follows the type of a column of JSON, which to MariaDB is text with a CHECK. */
  static final String JSON_MARK = " /* json */";

  static final String UNICODE = "utf8mb4";
  static final int MOST_DIGITS = 65;

  private static final String COLLATE = " collate ";
  private static final Pattern FLAGS = Pattern.compile(" unsigned| zerofill| /\\*.*\\*/");
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "integer", 32, "bigint", 64);
  private static final Map<String, Integer> MOST_BYTES =
      Map.of("tinytext", 255, "tinyblob", 255, "text", 65_535, "blob", 65_535);

  static final SqlType BIGINT = of("bigint");
  static final SqlType DOUBLE = of("double");
  static final SqlType DATETIME = of("datetime(6)");

  /** A decimal with room on both sides of its point. */
  static final SqlType WIDE_DECIMAL = of("decimal(65,30)");

  private MariaDbTypes() {}

  /** A type that is not text. */
  static SqlType of(String columnType) {
    boolean unsigned = columnType.contains(" unsigned");
    TypeName name = TypeName.of(FLAGS.matcher(columnType).replaceAll(""));
    String words = name.words();
    String sign = unsigned ? " unsigned" : "";
    int first = name.argument(0, 0);
    if (first == 1 && (words.equals("tinyint") || words.equals("bit"))) {
      return SqlType.of(Kind.BOOLEAN, words + "(1)");
    }
    Integer bits = INTEGER_BITS.get(words);
    if (bits != null) {
      return new SqlType(Kind.INTEGER, words.replace("integer", "int") + sign, bits, 0, unsigned);
    }
    String sized = words + "(" + first + ")";
    return switch (words) {
      case "bit" -> new SqlType(Kind.INTEGER, sized, first, 0, true);
      case "decimal", "float", "double" -> fraction(name, sign);
      case "date" -> SqlType.of(Kind.DATE, words);
      case "time" -> TypeName.sized(Kind.TIME, sized, 0, first);
      case "datetime" -> TypeName.sized(Kind.TIMESTAMP, sized, 0, first);
      case "timestamp" -> TypeName.sized(Kind.TIMESTAMP_WITH_ZONE, sized, 0, first);
      case "binary", "varbinary" -> TypeName.sized(Kind.BINARY, sized, first, 0);
      case "tinyblob", "blob", "mediumblob", "longblob" ->
          TypeName.sized(Kind.BINARY, words, MOST_BYTES.getOrDefault(words, 0), 0);
      default -> SqlType.of(Kind.OTHER, words);
    };
  }

  /** A type of text, an enum or a set. */
  static SqlType of(String columnType, String collation) {
    String sql = columnType + COLLATE + collation;
    if (columnType.startsWith("enum(") || columnType.startsWith("set(")) {
      return SqlType.of(Kind.OTHER, sql);
    }
    TypeName name = TypeName.of(FLAGS.matcher(columnType).replaceAll(""));
    // Only a type that takes every character may say that it has no limit.
    int unlimited = characterSet(collation).equals(UNICODE) ? 0 : Integer.MAX_VALUE;
    int size = name.argument(0, MOST_BYTES.getOrDefault(name.words(), unlimited));
    return TypeName.sized(Kind.TEXT, sql, size, 0);
  }

  /** The first word of a type's spelling. */
  static String family(SqlType type) {
    return type.sql().replaceFirst("(?s)[( ].*", "");
  }

  /** The collation of a type of text, an enum or a set. */
  static String collation(SqlType type) {
    int start = type.sql().lastIndexOf(COLLATE);
    return start < 0 ? UNICODE + "_bin" : type.sql().substring(start + COLLATE.length());
  }

  static String characterSet(String collation) {
    return collation.replaceFirst("_.*", "");
  }

  /** Whether a text's size is a number of bytes. */
  static boolean countsBytes(SqlType type) {
    return MOST_BYTES.containsKey(family(type));
  }

  /** Whether its length in characters tells if a text fits this type of text. */
  static boolean fitsByLength(SqlType type) {
    return !countsBytes(type) && characterSet(collation(type)).equals(UNICODE);
  }

  /** A float with fixed decimals rounds and overflows as a decimal does. */
  private static SqlType fraction(TypeName name, String sign) {
    if (name.arguments().isEmpty()) {
      int bits = name.words().equals("float") ? Float.SIZE : Double.SIZE;
      return new SqlType(Kind.FLOAT, name.words() + sign, bits, 0, !sign.isEmpty());
    }
    int digits = name.argument(0, 0);
    int decimals = name.argument(1, 0);
    return new SqlType(
        Kind.DECIMAL,
        "%s(%s,%s)%s".formatted(name.words(), digits, decimals, sign),
        Math.min(digits, MOST_DIGITS),
        decimals,
        !sign.isEmpty());
  }
}
