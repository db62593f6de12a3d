package io.sluice.engine.rest;

import io.sluice.engine.state.DocumentStore;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.fileupload.FileItemStream;

/** A file of a request that is on disk, with what the headers of its part said. */
record Upload(
    DocumentStore.Draft draft,
    Optional<String> fileName,
    Optional<String> contentType,
    String metadataHeader) {

  static Upload of(FileItemStream part, DocumentStore.Draft draft) {
    return new Upload(
        draft,
        Optional.ofNullable(part.getName()),
        Optional.ofNullable(part.getContentType()),
        Objects.toString(part.getHeaders().getHeader("X-Document-Metadata"), ""));
  }

  /** What the client says goes before the part's headers. The size is always the true one. */
  DocumentStore.Description describe(String id, Fields given) {
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("fileName", filled(given, "fileName").or(() -> fileName).orElse(id));
    metadata.put(
        "contentType",
        filled(given, "contentType").or(() -> contentType).orElse("application/octet-stream"));
    var unused = given.number("size");
    metadata.put("size", draft.size());
    Optional<String> expiry = given.text("expiresAt");
    expiry.ifPresent(time -> metadata.put("expiresAt", time));
    given.text("processDefinitionId").ifPresent(it -> metadata.put("processDefinitionId", it));
    given
        .number("processInstanceKey")
        .ifPresent(key -> metadata.put("processInstanceKey", key.toString()));
    metadata.put("customProperties", given.take("customProperties", Map.class).orElse(Map.of()));
    given.refuseTheRest();
    long expiresAt =
        expiry.map(time -> FieldType.epochMillis("expiresAt", time)).orElse(Long.MAX_VALUE);
    return new DocumentStore.Description(id, draft.contentHash(), expiresAt, metadata);
  }

  private static Optional<String> filled(Fields given, String name) {
    Optional<String> text = given.text(name);
    if (text.filter(String::isBlank).isPresent()) {
      throw Problem.invalid("The " + name + " must not be empty, if present.");
    }
    return text;
  }
}
