package io.sluice.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentStoreTest {
  @TempDir Path folder;

  private static DocumentStore.Draft draft(DocumentStore store, String text) throws IOException {
    return store.receive(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static void add(DocumentStore store, String id, long expiresAt) throws IOException {
    try (var draft = draft(store, "rows of " + id)) {
      var description = new DocumentStore.Description(id, draft.contentHash(), expiresAt, Map.of());
      assertThat(store.add(draft, description)).isTrue();
    }
  }

  @Test
  void aRestartKeepsDocumentsAndDropsWhatIsUnfinishedOrExpired() throws IOException {
    Path documents = folder.resolve("documents");
    DocumentStore killed = new DocumentStore(documents);
    add(killed, "../an id/is no path", Long.MAX_VALUE);
    add(killed, "expired", 1);
    draft(killed, "never added");

    DocumentStore store = new DocumentStore(documents);

    assertThat(store.incoming()).isEmptyDirectory();
    try (var entries = Files.list(documents)) {
      assertThat(entries).as("incoming, and one document").hasSize(2);
    }
    try (var content = store.open("../an id/is no path").orElseThrow().content()) {
      assertThat(Channels.newInputStream(content)).hasContent("rows of ../an id/is no path");
    }
  }

  @Test
  void anExpiredDocumentIsGoneAndItsIdIsFree() throws IOException {
    DocumentStore store = new DocumentStore(folder);
    add(store, "a", 1);

    assertThat(store.open("a")).isEmpty();
    add(store, "a", Long.MAX_VALUE);
  }
}
