package io.sluice.core.mapping;

import io.sluice.core.sql.SnakeCase;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a step with {@code each} out, once for each item, before anything else reads it. */
final class Repetition {
  private static final String KEY = "each";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{each(?:\\.(\\w+))?}");

  private Repetition() {}

  /**
   * The document with all its steps.
   *
   * @param text from which it was parsed, with the lists of {@link TableLists}
   */
  static Value writtenOut(Value document, String text) {
    if (stepsOf(document).stream().noneMatch(Repetition::repeats)) {
      return document;
    }
    List<Value> steps = new ArrayList<>();
    for (Value step : stepsOf(document)) {
      steps.addAll(repeats(step) ? copies(step, text) : List.of(step));
    }
    Map<String, Value> entries = new LinkedHashMap<>(document.entries());
    entries.computeIfPresent("steps", (key, written) -> Value.list(key, written.origin(), steps));
    return Value.map(document.key(), document.origin(), entries);
  }

  /** Each {@code each} that names a database instead of listing its items. */
  static List<Value> overTables(Value document) {
    return stepsOf(document).stream()
        .filter(Repetition::repeats)
        .map(Repetition::eachOf)
        .filter(Value::isMap)
        .toList();
  }

  static Section tablesOf(Value each) {
    return each.section("tables", "schema", "except");
  }

  private static List<Value> stepsOf(Value document) {
    Value steps = document.isMap() ? document.entries().get("steps") : null;
    return steps == null || steps.isNull() ? List.of() : steps.items();
  }

  private static boolean repeats(Value step) {
    return step.isMap() && step.entries().containsKey(KEY);
  }

  private static Value eachOf(Value step) {
    return Objects.requireNonNull(step.entries().get(KEY));
  }

  private static List<Value> copies(Value step, String text) {
    Value each = eachOf(step);
    List<Map<String, Value>> items =
        each.isMap() ? tables(each, text) : each.oneOrMore(Repetition::fieldsOf);
    if (items.size() > MappingReader.MAX_STEPS) {
      throw each.invalid(
          "has %s items, and a mapping at most %s steps. Split the mapping."
              .formatted(items.size(), MappingReader.MAX_STEPS));
    }
    Map<String, Value> template = new LinkedHashMap<>(step.entries());
    template.remove(KEY);
    Value name = template.get("name");
    if (name != null && !PLACEHOLDER.matcher(name.text()).find()) {
      throw name.invalid("must differ for each item. Put {each} in it, as in: name: \"{each}\"");
    }
    return items.stream()
        .map(
            item -> {
              Map<String, Value> copy = new LinkedHashMap<>();
              template.forEach((key, value) -> copy.put(key, filled(value, item)));
              copy.computeIfPresent(
                  "name",
                  (key, filled) ->
                      Value.scalar(
                          key, filled.origin(), filled.text().replaceAll("[^\\w-]", "_"), false));
              return Value.map(step.key(), step.origin(), copy);
            })
        .toList();
  }

  /** A plain item is the field without a name. */
  private static Map<String, Value> fieldsOf(Value item) {
    return item.isMap()
        ? item.entries()
        : Map.of("", Value.scalar(KEY, item.origin(), item.text(), false));
  }

  private static List<Map<String, Value>> tables(Value each, String text) {
    List<String> except =
        tablesOf(each).or("except", names -> names.each(Value::text), List.<String>of()).stream()
            .map(SnakeCase::of)
            .toList();
    List<Map<String, Value>> tables =
        TableLists.in(text, each).stream()
            .filter(table -> !except.contains(SnakeCase.of(table.name())))
            .map(
                table ->
                    Map.of(
                        "",
                        Value.scalar(KEY, each.origin(), SnakeCase.of(table.name()), false),
                        "table",
                        Value.scalar(KEY, each.origin(), table.sql(), false)))
            .toList();
    if (tables.isEmpty()) {
      throw each.invalid("leaves no table. Remove some from 'except'.");
    }
    return tables;
  }

  private static Value filled(Value value, Map<String, Value> item) {
    if (value.isMap()) {
      Map<String, Value> entries = new LinkedHashMap<>();
      value
          .entries()
          .forEach((key, entry) -> entries.put(filled(key, value, item), filled(entry, item)));
      return Value.map(value.key(), value.origin(), entries);
    }
    if (value.isList()) {
      return Value.list(value.key(), value.origin(), value.each(entry -> filled(entry, item)));
    }
    Matcher whole = PLACEHOLDER.matcher(value.raw());
    if (!whole.matches()) {
      return Value.scalar(
          value.key(), value.origin(), filled(value.raw(), value, item), value.isNull());
    }
    // Alone, a field may be a list, a map or a null.
    Value field = field(whole.group(1), value, item);
    if (field.isMap()) {
      return Value.map(value.key(), field.origin(), field.entries());
    }
    return field.isList()
        ? Value.list(value.key(), field.origin(), field.items())
        : Value.scalar(value.key(), value.origin(), field.raw(), field.isNull());
  }

  private static String filled(String text, Value place, Map<String, Value> item) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(field(found.group(1), place, item).raw()));
  }

  private static Value field(@Nullable String name, Value place, Map<String, Value> item) {
    Value field = item.get(Objects.requireNonNullElse(name, ""));
    if (field == null) {
      throw place
          .origin()
          .invalid(
              "An item of 'each' has no %s. It has %s."
                  .formatted(
                      placeholder(Objects.requireNonNullElse(name, "")),
                      item.keySet().stream()
                          .sorted()
                          .map(Repetition::placeholder)
                          .collect(Collectors.joining(", "))));
    }
    return field;
  }

  private static String placeholder(String field) {
    return field.isEmpty() ? "{each}" : "{each." + field + "}";
  }
}
