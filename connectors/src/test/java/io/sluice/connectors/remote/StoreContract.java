package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import io.sluice.spi.yaml.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every place for files must do. */
abstract class StoreContract {
  @TempDir Path folder;
  TestDatabase database;
  LoadFixture sluice;
  FileStore store;

  /** The YAML of the connection {@code far}; null for the project's own folder. */
  abstract String connection();

  @BeforeEach
  void open() {
    database = TestDatabase.postgresql();
    String connection = connection();
    sluice = new LoadFixture(database, folder, connection == null ? "" : "far: " + connection);
    store =
        FileStores.open(
            sluice.project().folder(), connection == null ? null : "far", new Origin("m", 1));
  }

  @AfterEach
  void close() {
    store.close();
    sluice.close();
    database.close();
  }

  @Test
  void anUploadAppearsOnlyWhenItIsPublishedWhateverItsName() {
    String path = "out/a *? ü+%&.csv";
    put(path, "old");
    FileStore.Entry old = store.find(path).orElseThrow();
    String abandoned = upload(path, "abandoned");
    store.withdraw(abandoned, path);
    store.withdraw(abandoned, path);
    String ticket = upload(path, "newer");
    assertThat(text(path)).isEqualTo("old");

    assertThat(store.publish(abandoned, path)).isFalse();
    assertThat(store.publish(ticket, path)).isTrue();
    store.publish(ticket, path);

    assertThat(text(path)).isEqualTo("newer");
    assertThat(store.read(old, new ByteArrayOutputStream())).isFalse();
    assertThat(files("out")).containsExactly(path);
    assertThat(files("nowhere")).isEmpty();
  }

  void put(String path, String text) {
    assertThat(store.publish(upload(path, text), path)).isTrue();
  }

  String text(String path) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    assertThat(store.read(store.find(path).orElseThrow(), bytes)).isTrue();
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** Hidden ones too, at any depth. */
  List<String> files(String within) {
    List<FileStore.Entry> entries = new ArrayList<>();
    store.list(within, entries::add);
    return entries.stream()
        .flatMap(entry -> entry.isFolder() ? files(entry.path()).stream() : Stream.of(entry.path()))
        .sorted()
        .toList();
  }

  private String upload(String path, String text) {
    try {
      String ticket = store.reserve(path);
      store.upload(ticket, path, Files.writeString(folder.resolve("content"), text));
      return ticket;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
