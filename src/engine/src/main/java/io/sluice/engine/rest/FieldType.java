package io.sluice.engine.rest;

import com.google.common.collect.ImmutableSet;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** How a field of the search index is asked for and shown. The API's names tell the type. */
enum FieldType {
  KEY("$notIn"),
  TIME("$gt", "$gte", "$lt", "$lte"),
  NUMBER("$gt", "$gte", "$lt", "$lte"),
  FLAG,
  TEXT("$notIn", "$like");

  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

  private final ImmutableSet<String> operators;

  FieldType(String... own) {
    operators =
        ImmutableSet.<String>builder().add("$eq", "$neq", "$exists", "$in").add(own).build();
  }

  static FieldType of(String field) {
    if (field.endsWith("Key")) {
      return KEY;
    }
    if (field.endsWith("Date") || field.endsWith("Time")) {
      return TIME;
    }
    if (field.endsWith("Version") || field.equals("priority")) {
      return NUMBER;
    }
    return field.startsWith("has") ? FLAG : TEXT;
  }

  /** An entry as clients get it. Keys are text, since they may not fit a JavaScript number. */
  static Map<String, Object> show(Map<String, Object> entry) {
    Map<String, Object> shown = new LinkedHashMap<>(entry);
    shown.replaceAll(
        (field, value) ->
            switch (of(field)) {
              case KEY -> value.toString();
              case TIME -> SHOWN.format(Instant.ofEpochMilli((Long) value));
              case NUMBER, FLAG, TEXT -> value;
            });
    return shown;
  }

  Set<String> operators() {
    return operators;
  }

  /** The value of a request's property, as the index would hold it. */
  Object read(Fields source, String property, Object value) {
    return switch (this) {
      case KEY, NUMBER -> source.asNumber(property, value);
      case TEXT -> source.asText(property, value);
      case TIME -> epochMillis(property, source.asText(property, value));
      case FLAG -> {
        if (!(value instanceof Boolean)) {
          throw source.unreadable(property);
        }
        yield value;
      }
    };
  }

  static long epochMillis(String property, String time) {
    try {
      return OffsetDateTime.parse(time).toInstant().toEpochMilli();
    } catch (DateTimeParseException e) {
      throw Problem.invalid(
          "The provided %s '%s' is not a date according to RFC 3339.".formatted(property, time));
    }
  }

  /** Orders two values of one field. */
  static int compare(Object one, Object other) {
    return one instanceof Long left && other instanceof Long right
        ? Long.compare(left, right)
        : one.toString().compareTo(other.toString());
  }
}
