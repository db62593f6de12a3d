package io.sluice.core.input.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * Keeps with a row's spellings which of its values its file marked as strings, because the text
 * {@code 123} does not tell whether a JSON column is to get a string or a number.
 */
public final class JsonStrings {
  private static final String FIELD = "strings";

  private JsonStrings() {}

  /** The stored spellings, with a column added. */
  public static String with(@Nullable String spellings, String column) {
    ObjectNode json = Json.read(spellings == null ? "{\"v\":1}" : spellings, ObjectNode.class);
    json.withArrayProperty(FIELD).add(column);
    return json.toString();
  }

  static boolean has(@Nullable String spellings, String column) {
    return spellings != null
        && Json.read(spellings, JsonNode.class)
            .path(FIELD)
            .valueStream()
            .anyMatch(name -> InputNames.normal(name.asText()).equals(InputNames.normal(column)));
  }
}
