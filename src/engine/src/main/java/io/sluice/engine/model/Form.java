package io.sluice.engine.model;

import io.sluice.engine.feel.Json;
import java.nio.charset.StandardCharsets;

/** A {@code .form} file. Like Zeebe, the engine reads only its id, and keeps the rest as text. */
public record Form(String id, String schema) {
  public static Form read(byte[] content) {
    String schema = new String(content, StandardCharsets.UTF_8);
    try {
      if (Json.document(schema).get("id") instanceof String id && !id.isBlank()) {
        return new Form(id, schema);
      }
    } catch (IllegalArgumentException e) {
      throw new InvalidModelException("not a JSON object: " + e.getMessage());
    }
    throw new InvalidModelException("the form has no id");
  }
}
