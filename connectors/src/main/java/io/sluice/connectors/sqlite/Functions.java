package io.sluice.connectors.sqlite;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.Collation;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/**
 * The functions that Sluice adds to a connection: its conversions, and standard ones that SQLite
 * lacks.
 */
final class Functions {
  /** Orders texts as the numbers that they spell. SQLite's own shell knows it by this name, too. */
  static final String DECIMAL_ORDER = "decimal";

  static final String CANNOT_CAST = "cannot cast";

  private static final int ANY_NUMBER = -1;
  private static final Map<Object, SqlType> TYPES = new ConcurrentHashMap<>();

  private Functions() {}

  /** A type as an argument of these functions, before it is quoted. */
  static String argument(SqlType type) {
    return "%s %d %d %b %s"
        .formatted(type.kind(), type.size(), type.scale(), type.unsigned(), type.sql());
  }

  static void addTo(Connection connection) throws SQLException {
    add(connection, "sluice_text", 2, given -> StoredForms.text(given.get(0), type(given.get(1))));
    add(
        connection,
        "sluice_convert",
        3,
        given -> convert(given.get(0), type(given.get(1)), type(given.get(2))));
    add(connection, "sluice_cast", 2, given -> cast(given.get(0), type(given.get(1))));
    add(connection, "sluice_restore", 1, given -> StoredForms.restored(text(given.get(0))));
    add(connection, "md5", 1, given -> HexFormat.of().formatHex(md5(text(given.get(0)))));
    add(connection, "char_length", 1, given -> text(given.get(0)).codePoints().count());
    add(
        connection,
        "split_part",
        3,
        given -> part(text(given.get(0)), text(given.get(1)), ((Number) given.get(2)).intValue()));
    add(
        connection,
        "regexp_replace",
        3,
        given -> text(given.get(0)).replaceAll(text(given.get(1)), text(given.get(2))));
    add(connection, "greatest", ANY_NUMBER, given -> Collections.max(given, Functions::compare));
    add(connection, "least", ANY_NUMBER, given -> Collections.min(given, Functions::compare));
    Collation.create(
        connection,
        DECIMAL_ORDER,
        new Collation() {
          @Override
          protected int xCompare(String left, String right) {
            Optional<BigDecimal> first = StoredForms.number(left);
            Optional<BigDecimal> second = StoredForms.number(right);
            if (first.isPresent() != second.isPresent()) {
              return first.isPresent() ? -1 : 1;
            }
            return first.isPresent() ? first.get().compareTo(second.get()) : left.compareTo(right);
          }
        });
  }

  private static @Nullable Object convert(Object value, SqlType from, SqlType to) {
    if (from.kind() == Kind.BOOLEAN && to.kind().isNumber()) {
      return StoredForms.of(text(value), to);
    }
    // A float's shortest text is not the whole number that it is, beyond 2^53.
    boolean isWhole =
        value instanceof Double number && Double.isFinite(number) && to.kind() == Kind.INTEGER;
    return StoredForms.of(
        isWhole ? new BigDecimal((Double) value).toPlainString() : StoredForms.text(value, from),
        to);
  }

  /** A number is left to SQLite's own cast, and the day of a timestamp is a date. */
  private static Object cast(Object value, SqlType to) throws SQLException {
    String text = text(value).strip();
    Object result =
        to.kind().isNumber()
            ? StoredForms.number(text).map(number -> value).orElse(null)
            : StoredForms.of(
                to.kind() == Kind.DATE ? text.replaceFirst("[ T][0-9].*", "") : text, to);
    if (result == null) {
      throw new SQLException("%s '%s' as %s".formatted(CANNOT_CAST, text, to.sql()));
    }
    return result;
  }

  private static int compare(Object left, Object right) {
    if (left instanceof Long first && right instanceof Long second) {
      return Long.compare(first, second);
    }
    if (left instanceof Number first && right instanceof Number second) {
      return Double.compare(first.doubleValue(), second.doubleValue());
    }
    return left instanceof Number
        ? -1
        : right instanceof Number ? 1 : text(left).compareTo(text(right));
  }

  private static String part(String text, String separator, int number) {
    String[] parts = text.split(Pattern.quote(separator), -1);
    return number >= 1 && number <= parts.length ? parts[number - 1] : "";
  }

  private static byte[] md5(String text) {
    try {
      return MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String text(Object value) {
    return StoredForms.text(value, SqliteTypes.ANY);
  }

  private static SqlType type(Object argument) {
    return TYPES.computeIfAbsent(
        argument,
        key -> {
          String[] parts = key.toString().split(" ", 5);
          return new SqlType(
              Kind.valueOf(parts[0]),
              parts[4],
              Integer.parseInt(parts[1]),
              Integer.parseInt(parts[2]),
              Boolean.parseBoolean(parts[3]));
        });
  }

  private interface Body {
    @Nullable Object apply(List<Object> arguments) throws SQLException;
  }

  /** Adds a function that is null where an argument is. */
  private static void add(Connection connection, String name, int arity, Body body)
      throws SQLException {
    Function.create(
        connection,
        name,
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            List<Object> arguments = new ArrayList<>();
            for (int i = 0, count = args(); i < count; i++) {
              switch (value_type(i)) {
                case Codes.SQLITE_INTEGER -> arguments.add(value_long(i));
                case Codes.SQLITE_FLOAT -> arguments.add(value_double(i));
                case Codes.SQLITE_TEXT -> arguments.add(value_text(i));
                case Codes.SQLITE_BLOB ->
                    arguments.add(Objects.requireNonNullElse(value_blob(i), new byte[0]));
                default -> {
                  result();
                  return;
                }
              }
            }
            try {
              give(body.apply(arguments));
            } catch (SQLException e) {
              error(e.getMessage());
            }
          }

          private void give(@Nullable Object value) throws SQLException {
            if (value instanceof Long whole) {
              result(whole);
            } else if (value instanceof Double number) {
              result(number);
            } else if (value instanceof byte[] bytes) {
              result(bytes);
            } else {
              result((String) value);
            }
          }
        },
        arity,
        Function.FLAG_DETERMINISTIC);
  }
}
