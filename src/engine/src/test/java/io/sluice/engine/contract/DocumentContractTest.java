package io.sluice.engine.contract;

import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.DocumentReferenceResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** After the API description's paths under {@code /documents}, and Camunda's ErrorMapper. */
class DocumentContractTest extends Contract {
  private final List<DocumentReferenceResponse> documents = new ArrayList<>();

  @AfterEach
  void deleteThem() {
    documents.forEach(document -> client.newDeleteDocumentCommand(document).execute());
  }

  private byte[] contentOf(DocumentReferenceResponse document) throws IOException {
    try (InputStream content = client.newDocumentContentGetRequest(document).execute()) {
      return content.readAllBytes();
    }
  }

  @Test
  void aDocumentComesBackByteForByte() throws IOException {
    byte[] content = new byte[5_000_000];
    new Random(1).nextBytes(content);

    DocumentReferenceResponse document =
        client
            .newCreateDocumentCommand()
            .content(content)
            .fileName("März.csv")
            .contentType("text/csv")
            .customMetadata("from", "form")
            .execute();
    documents.add(document);

    assertThat(document.getMetadata().getFileName()).isEqualTo("März.csv");
    assertThat(document.getMetadata().getContentType()).isEqualTo("text/csv");
    assertThat(document.getMetadata().getSize()).isEqualTo(content.length);
    assertThat(document.getMetadata().getCustomProperties()).isEqualTo(Map.of("from", "form"));
    assertThat(contentOf(document)).isEqualTo(content);
  }

  @Test
  void aBatchKeepsEachFileWithItsMetadata() throws IOException {
    var batch = client.newCreateDocumentBatchCommand();
    batch.addDocument().content("a,b").fileName("one.csv").contentType("text/csv").done();
    batch.addDocument().content("").fileName("empty.txt").done();

    documents.addAll(batch.execute().getCreatedDocuments());

    assertThat(documents)
        .extracting(document -> document.getMetadata().getFileName())
        .containsExactly("one.csv", "empty.txt");
    assertThat(documents.get(0).getMetadata().getContentType()).isEqualTo("text/csv");
    assertThat(contentOf(documents.get(0))).asString().isEqualTo("a,b");
    assertThat(contentOf(documents.get(1))).isEmpty();
  }

  @Test
  void aDownloadNeedsTheHashAndAnIdIsTakenUntilItIsDeleted() throws IOException {
    String id = unique("document");
    DocumentReferenceResponse document =
        client.newCreateDocumentCommand().content("first").documentId(id).execute();

    assertRefused(
        ALREADY_EXISTS,
        () -> client.newCreateDocumentCommand().content("second").documentId(id).execute());
    assertRefused(INVALID_ARGUMENT, () -> client.newDocumentContentGetRequest(id).execute());
    assertRefused(
        INVALID_ARGUMENT, () -> client.newDocumentContentGetRequest(id).contentHash("0").execute());
    assertRefused(
        INVALID_ARGUMENT, () -> client.newDeleteDocumentCommand(id).storeId("none").execute());
    assertThat(contentOf(document)).asString().isEqualTo("first");

    client.newDeleteDocumentCommand(document).execute();

    assertRefused(NOT_FOUND, () -> contentOf(document));
    assertRefused(NOT_FOUND, () -> client.newDeleteDocumentCommand(document).execute());
  }
}
