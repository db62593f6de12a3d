package io.sluice.engine.rest;

import io.sluice.engine.feel.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A JSON object in a request. Each property is taken once, and what nobody takes is refused. */
final class Fields {
  private final String path;
  private final Map<String, Object> rest = new LinkedHashMap<>();
  private final List<Fields> inner = new ArrayList<>();

  private Fields(String path, Map<?, ?> properties) {
    this.path = path;
    properties.forEach(
        (name, value) -> {
          // Clients send null or an empty list for what they have not set.
          if (value != null && !List.of().equals(value)) {
            rest.put(name.toString(), value);
          }
        });
  }

  static Fields parse(String json) {
    try {
      return new Fields("", Json.document(json));
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest("Failed to read request: " + e.getMessage());
    }
  }

  /** The objects of a JSON array. */
  static List<Fields> parseEach(String json) {
    return parse("{\"list\":" + json + "}").objects("list");
  }

  static Problem missing(String name) {
    return Problem.invalid("No " + name + " provided.");
  }

  /** The properties that have not been taken. */
  Set<String> names() {
    return Set.copyOf(rest.keySet());
  }

  boolean isObject(String name) {
    return rest.get(name) instanceof Map;
  }

  <T> Optional<T> take(String name, Class<T> type) {
    return Optional.ofNullable(rest.remove(name)).map(value -> cast(name, value, type));
  }

  Optional<String> text(String name) {
    return take(name, Object.class).map(value -> asText(name, value));
  }

  String requiredText(String name) {
    return text(name).filter(text -> !text.isBlank()).orElseThrow(() -> missing(name));
  }

  boolean flag(String name, boolean whenAbsent) {
    return take(name, Boolean.class).orElse(whenAbsent);
  }

  /** A whole number, which may be written as text, as keys are. */
  Optional<Long> number(String name) {
    return take(name, Object.class).map(value -> asNumber(name, value));
  }

  Optional<Integer> integer(String name) {
    return number(name)
        .map(
            number -> {
              if (number != number.intValue()) {
                throw unreadable(name);
              }
              return number.intValue();
            });
  }

  List<?> list(String name) {
    return take(name, List.class).orElse(List.of());
  }

  List<String> texts(String name) {
    return list(name).stream().map(value -> asText(name, value)).toList();
  }

  /** The variables as JSON, which are {@code {}} if there are none. */
  String variables() {
    return take("variables", Map.class).map(Json::write).orElse("{}");
  }

  /** An object within, which has no properties if it is absent. */
  Fields object(String name) {
    return nested(name, take(name, Map.class).orElse(Map.of()));
  }

  List<Fields> objects(String name) {
    return list(name).stream().map(value -> nested(name, cast(name, value, Map.class))).toList();
  }

  /** Camunda only copies this number to its own log, so nothing here keeps it. */
  void checkOperationReference() {
    if (number("operationReference").orElse(1L) < 1) {
      throw Problem.invalid("The value for operationReference must be > 0.");
    }
  }

  void refuseTheRest() {
    if (!rest.isEmpty()) {
      throw Problem.badRequest(
          "Request property [%s%s] is unknown, or not supported by Sluice's embedded engine"
              .formatted(path, rest.keySet().iterator().next()));
    }
    inner.forEach(Fields::refuseTheRest);
  }

  String asText(String name, Object value) {
    return value instanceof Number ? value.toString() : cast(name, value, String.class);
  }

  long asNumber(String name, Object value) {
    try {
      return Long.parseLong(asText(name, value));
    } catch (NumberFormatException e) {
      throw unreadable(name);
    }
  }

  Problem unreadable(String name) {
    return Problem.badRequest("Request property [" + path + name + "] cannot be parsed");
  }

  private Fields nested(String name, Map<?, ?> properties) {
    Fields fields = new Fields(path + name + ".", properties);
    inner.add(fields);
    return fields;
  }

  private <T> T cast(String name, Object value, Class<T> type) {
    if (!type.isInstance(value)) {
      throw unreadable(name);
    }
    return type.cast(value);
  }
}
