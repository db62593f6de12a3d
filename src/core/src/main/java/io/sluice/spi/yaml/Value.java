package io.sluice.spi.yaml;

import io.sluice.core.SluiceException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A scalar, list or map from a YAML file, which is read as what its key expects, or refused. */
public final class Value {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?([smhd])");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final String label;
  private final Origin origin;
  private final @Nullable String scalar;
  private final boolean isNull;
  private final @Nullable List<Value> items;
  private final @Nullable Map<String, Value> entries;

  private Value(
      String label,
      Origin origin,
      @Nullable String scalar,
      boolean isNull,
      @Nullable List<Value> items,
      @Nullable Map<String, Value> entries) {
    this.label = label;
    this.origin = origin;
    this.scalar = scalar;
    this.isNull = isNull;
    this.items = items;
    this.entries = entries;
  }

  public static Value scalar(String label, Origin origin, String text, boolean isNull) {
    return new Value(label, origin, text, isNull, null, null);
  }

  public static Value list(String label, Origin origin, List<Value> items) {
    Map<Object, Origin> children = new HashMap<>();
    items.forEach(item -> children.put(children.size(), item.origin));
    return new Value(
        label, new Origin(origin.file(), origin.line(), children), null, false, items, null);
  }

  public static Value map(String label, Origin origin, Map<String, Value> entries) {
    Map<Object, Origin> children = new HashMap<>();
    entries.forEach((key, value) -> children.put(key, value.origin));
    return new Value(
        label, new Origin(origin.file(), origin.line(), children), null, false, null, entries);
  }

  public Origin origin() {
    return origin;
  }

  /** The key that holds this value, or its list. */
  public String key() {
    return label;
  }

  /** Whether it is blank, {@code ~} or {@code null}. */
  public boolean isNull() {
    return isNull;
  }

  public boolean isMap() {
    return entries != null;
  }

  public boolean isList() {
    return items != null;
  }

  /** A fault in this value; the message goes on from its key's name. */
  public SluiceException invalid(String message) {
    return origin.invalid((label.isEmpty() ? "The file " : "'" + label + "' ") + message);
  }

  /** Exactly as typed, which may be nothing. */
  public String raw() {
    if (scalar == null) {
      throw invalid(
          "must be a single value, not a "
              + (isList() ? "list" : "map")
              + ". If it is text, put quotes around it.");
    }
    return scalar;
  }

  /** As typed, and not blank. */
  public String text() {
    String text = raw();
    if (text.isBlank()) {
      throw invalid("is empty. Give it a value, or remove it.");
    }
    return text;
  }

  public String sql() {
    return isNull && raw().equals("~") ? "null" : text().strip();
  }

  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw mustBe("true or false");
    };
  }

  public long whole(long least, long most) {
    String digits = text().replace("_", "");
    if (digits.matches("[-+]?\\d{1,18}")) {
      long number = Long.parseLong(digits);
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw mustBe("a whole number from " + least + " to " + most);
  }

  /** The duration, or a fault that says what {@code expected} is. */
  public Duration duration(String expected) {
    Matcher matcher = DURATION.matcher(text());
    if (!matcher.matches()) {
      throw mustBe(expected);
    }
    long amount = Long.parseLong(matcher.group(1));
    Duration duration =
        switch (matcher.group(2)) {
          case "s" -> Duration.ofSeconds(amount);
          case "m" -> Duration.ofMinutes(amount);
          case "h" -> Duration.ofHours(amount);
          default -> Duration.ofDays(amount);
        };
    if (duration.compareTo(LONGEST) > 0) {
      throw mustBe("at most " + LONGEST.toDays() + "d");
    }
    return duration;
  }

  public <E extends Enum<E> & Keyword> E keyword(Class<E> type) {
    String text = text();
    List<E> constants = List.of(type.getEnumConstants());
    for (E constant : constants) {
      if (constant.keyword().equals(text)) {
        return constant;
      }
    }
    throw invalid(
        "cannot be '"
            + text
            + "'. "
            + Suggestions.suggest(
                text, constants.stream().map(constant -> constant.keyword()).toList()));
  }

  public SluiceException mustBe(String expected) {
    return invalid("must be " + expected + ", not '" + raw() + "'.");
  }

  /** The items of a list; anything else is a list of one. */
  public List<Value> items() {
    return items == null ? List.of(this) : items;
  }

  public <T> List<T> each(Function<Value, T> reader) {
    return items().stream().map(reader).toList();
  }

  public <T> List<T> oneOrMore(Function<Value, T> reader) {
    if (items().isEmpty()) {
      throw invalid("is an empty list. Give it at least one entry.");
    }
    return each(reader);
  }

  public Map<String, Value> entries() {
    if (entries == null) {
      throw invalid("must be a map of keys and values, such as {key: value}.");
    }
    return entries;
  }

  /** What it says, as texts, lists and maps. */
  public Object content() {
    return isMap() ? byKey(Value::content) : isList() ? each(Value::content) : raw();
  }

  /** A map whose keys the user chooses. */
  public <T> Map<String, T> byKey(Function<Value, T> reader) {
    Map<String, T> map = new LinkedHashMap<>();
    entries().forEach((key, value) -> map.put(key, reader.apply(value)));
    return map;
  }

  /** A map whose keys are among {@code valid}. */
  public Section section(List<String> valid) {
    return new Section(this, valid);
  }

  public Section section(String... valid) {
    return section(List.of(valid));
  }
}
