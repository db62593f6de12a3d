package io.sluice.engine.rest;

import com.google.common.io.Closer;
import com.google.common.net.MediaType;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.runtime.Refusals;
import io.sluice.engine.state.DocumentStore;
import io.sluice.engine.state.DocumentStore.Description;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Documents. As in Camunda they belong to no tenant, and never pass through the engine. */
record DocumentEndpoints(DocumentStore store) {
  private static final String STORE_ID = "local";

  /** A request's files, and the JSON of its other parts. */
  private record Parts(List<Upload> files, List<String> metadata) {}

  void create(Request request, Exchange exchange) throws IOException {
    try (Closer drafts = Closer.create()) {
      Parts parts = receive(request, "file", "metadata", drafts);
      if (parts.files().size() > 1 || parts.metadata().size() > 1) {
        throw Problem.badRequest("This call takes one file. Send several to /v2/documents/batch");
      }
      Upload file = parts.files().get(0);
      String id = request.parameter("documentId").orElseGet(DocumentEndpoints::newId);
      Fields metadata = Fields.parse(String.join("", parts.metadata()));
      exchange.json(HttpResponseStatus.CREATED, add(file, file.describe(id, metadata)));
    }
  }

  void createSeveral(Request request, Exchange exchange) throws IOException {
    try (Closer drafts = Closer.create()) {
      Parts parts = receive(request, "files", "metadataList", drafts);
      List<Fields> metadata = metadataOfEach(parts);
      List<Description> descriptions = new ArrayList<>();
      for (int i = 0; i < metadata.size(); i++) {
        descriptions.add(parts.files().get(i).describe(newId(), metadata.get(i)));
      }
      List<Object> created = new ArrayList<>();
      for (int i = 0; i < descriptions.size(); i++) {
        created.add(add(parts.files().get(i), descriptions.get(i)));
      }
      exchange.json(
          HttpResponseStatus.CREATED,
          Map.of("createdDocuments", created, "failedDocuments", List.of()));
    }
  }

  void download(Request request, Exchange exchange) throws IOException {
    checkStore(request);
    String id = request.subject();
    DocumentStore.Opened document = store.open(id).orElseThrow(() -> notFound(id));
    String hash = request.parameter("contentHash").orElse("");
    if (!hash.equals(document.description().contentHash())) {
      document.content().close();
      throw Problem.invalid(
          hash.isBlank()
              ? "No document hash provided for document " + id
              : "The hash of document %s is not the provided %s".formatted(id, hash));
    }
    exchange.file(mediaType(document.description()), document.content());
  }

  void delete(Request request, Exchange exchange) throws IOException {
    checkStore(request);
    if (!store.delete(request.subject())) {
      throw notFound(request.subject());
    }
    exchange.noContent();
  }

  private Parts receive(Request request, String filePart, String metadataPart, Closer drafts)
      throws IOException {
    checkStore(request);
    Parts parts = new Parts(new ArrayList<>(), new ArrayList<>());
    request.readParts(
        part -> {
          if (part.getFieldName().equals(filePart)) {
            parts.files().add(Upload.of(part, drafts.register(store.receive(part.openStream()))));
          } else if (part.getFieldName().equals(metadataPart)) {
            parts.metadata().add(Request.text(part.openStream()));
          } else {
            throw Request.unknownPart(part, "'%s' and '%s'".formatted(filePart, metadataPart));
          }
        });
    if (parts.files().isEmpty()) {
      throw Problem.badRequest("Required part '" + filePart + "' is not present.");
    }
    return parts;
  }

  /** It comes as a list beside the files, or else in a header of each. */
  private static List<Fields> metadataOfEach(Parts parts) {
    if (parts.metadata().isEmpty()) {
      return parts.files().stream().map(file -> Fields.parse(file.metadataHeader())).toList();
    }
    List<Fields> listed =
        parts.metadata().stream().flatMap(json -> Fields.parseEach(json).stream()).toList();
    if (listed.size() != parts.files().size()) {
      throw Problem.invalid("The metadataList must have one entry for each file.");
    }
    return listed;
  }

  /** Returns the document's reference. */
  private Object add(Upload file, Description description) throws IOException {
    if (!store.add(file.draft(), description)) {
      throw Refusals.alreadyExists("Document with id '" + description.id() + "' already exists");
    }
    return Map.of(
        "camunda.document.type", "camunda",
        "storeId", STORE_ID,
        "documentId", description.id(),
        "contentHash", description.contentHash(),
        "metadata", description.metadata());
  }

  private static void checkStore(Request request) {
    Optional<String> named = request.parameter("storeId");
    if (named.isPresent() && !named.get().equals(STORE_ID)) {
      throw Problem.invalid("Document store with id '" + named.get() + "' does not exist");
    }
  }

  /** The uploader may have given any text, which must not reach a header as it is. */
  private static String mediaType(Description description) {
    try {
      return MediaType.parse(String.valueOf(description.metadata().get("contentType"))).toString();
    } catch (IllegalArgumentException e) {
      return MediaType.OCTET_STREAM.toString();
    }
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  private static RuntimeException notFound(String id) {
    return Refusals.notFound("Document with id '" + id + "' not found");
  }
}
