package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the names in a mapping: its own, which must be safe anywhere, and those of columns. */
public final class NameReader {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");
  private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,99}");
  private static final Pattern ORDERING = Pattern.compile("(?is)(.*\\S)\\s(asc|desc)");
  private static final Pattern SQL_TYPE =
      Pattern.compile(
          "[A-Za-z][\\w .]{0,62}(\\( *\\d{1,8} *(, *-?\\d{1,8} *)?\\)[A-Za-z ]{0,30})?(\\[])?");

  private NameReader() {}

  /** A name that SQL and FEEL can use without quotes. */
  static String identifier(String name, String kind, Origin origin) {
    if (!IDENTIFIER.matcher(name).matches()) {
      throw origin.invalid(
          "'%s' cannot name a %s. Use up to 63 letters (a to z), digits and underscores, and no digit first."
              .formatted(name, kind));
    }
    return name;
  }

  /** A name that is safe in a path, a URL and a command line. */
  public static String label(String name, String kind, Origin origin) {
    if (!LABEL.matcher(name).matches()) {
      throw origin.invalid(
          "'%s' cannot name a %s. Use up to 100 letters (a to z), digits, underscores and hyphens, and no hyphen first."
              .formatted(name, kind));
    }
    return name;
  }

  /** A type's name ends up in SQL, so it can be nothing else. */
  public static String sqlType(Value value) {
    String type = value.text().strip();
    if (!SQL_TYPE.matcher(type).matches()) {
      throw value.mustBe("a SQL type, such as integer, date or \"decimal(9,2)\"");
    }
    return type;
  }

  public static List<String> columns(Value value) {
    List<String> columns = value.each(Value::text);
    refuseRepeats(columns, value);
    return columns;
  }

  public static List<String> someColumns(Value value) {
    value.oneOrMore(Value::text);
    return columns(value);
  }

  public static <T> Map<String, T> byColumn(Value value, Function<Value, T> reader) {
    refuseRepeats(value.entries().keySet(), value);
    return value.byKey(reader);
  }

  public static <T> Map<String, T> bySomeColumns(Value value, Function<Value, T> reader) {
    if (value.entries().isEmpty()) {
      throw value.invalid("is empty. Give it at least one entry.");
    }
    return byColumn(value, reader);
  }

  public static List<Ordering> order(Value value) {
    List<Ordering> order = value.oneOrMore(NameReader::ordering);
    refuseRepeats(order.stream().map(Ordering::column).toList(), value);
    return order;
  }

  private static Ordering ordering(Value value) {
    String text = value.text().strip();
    Matcher matcher = ORDERING.matcher(text.replaceAll("\\s+", " "));
    return matcher.matches()
        ? new Ordering(matcher.group(1), matcher.group(2).equalsIgnoreCase("desc"))
        : new Ordering(text, false);
  }

  private static void refuseRepeats(Collection<String> columns, Value value) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column.startsWith("\"") ? column : column.toLowerCase(Locale.ROOT))) {
        throw value.invalid("names '" + column + "' twice. Remove one.");
      }
    }
  }
}
