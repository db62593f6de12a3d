package io.sluice.core.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.sql.ParameterValue;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says where a Camunda document lies, and what it is.
 *
 * @param size in bytes, if the reference has it
 * @param expiresAt as the reference has it
 */
public record DocumentReference(
    String id,
    @Nullable String storeId,
    @Nullable String contentHash,
    String fileName,
    @Nullable Long size,
    @Nullable String expiresAt) {
  /** An id becomes part of an address, in which it must stay one name. */
  private static final Pattern ID = Pattern.compile("(?!\\.+$)[\\w.~@=+:,-]+");

  /** Those that a run was started with. */
  public static List<DocumentReference> listOf(String variable, RunRequest request) {
    return Optional.ofNullable(request.parameters().get(variable))
        .map(ParameterValue::text)
        .map(json -> listOf(variable, json))
        .orElse(List.of());
  }

  /** Reads a variable's JSON: one reference, or a list of them as a form's file picker gives it. */
  public static List<DocumentReference> listOf(String variable, String json) {
    JsonNode value;
    try {
      value = Json.read(json.isBlank() ? "[]" : json, JsonNode.class);
    } catch (UncheckedIOException e) {
      throw malformed(variable, "it is not JSON");
    }
    List<DocumentReference> references = new ArrayList<>();
    for (JsonNode reference : value.isArray() ? value : List.of(value)) {
      references.add(of(variable, reference));
    }
    if (references.stream().map(DocumentReference::fileName).distinct().count()
        < references.size()) {
      throw SluiceException.invalid(
          "Two documents of the variable '%s' have the same file name, so their rows could not be told apart. Rename one"
              .formatted(variable));
    }
    return references;
  }

  private static DocumentReference of(String variable, JsonNode reference) {
    if (!reference.path("camunda.document.type").asText("camunda").equals("camunda")) {
      throw malformed(variable, "its document is not in one of Camunda's stores");
    }
    String id = reference.path("documentId").textValue();
    if (id == null || !ID.matcher(id).matches()) {
      throw malformed(variable, "it has no valid documentId");
    }
    JsonNode metadata = reference.path("metadata");
    String fileName = metadata.path("fileName").textValue();
    if (fileName == null || fileName.isBlank() || !StorableText.isStorable(fileName)) {
      throw malformed(variable, "it has no valid metadata.fileName, which gives the format");
    }
    return new DocumentReference(
        id,
        reference.path("storeId").textValue(),
        reference.path("contentHash").textValue(),
        fileName,
        metadata.path("size").isIntegralNumber() ? metadata.path("size").longValue() : null,
        metadata.path("expiresAt").textValue());
  }

  /** The value is not quoted: someone may have put the file's content there. */
  private static SluiceException malformed(String variable, String why) {
    return SluiceException.invalid(
        "The variable '%s' is not the reference of a Camunda document: %s. Give it what a form's file picker or an upload returns"
            .formatted(variable, why));
  }
}
