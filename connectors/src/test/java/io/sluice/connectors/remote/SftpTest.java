package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.SftpServer;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.load.Phase;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import io.sluice.spi.yaml.Origin;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Slow
class SftpTest extends StoreContract {
  private static SftpServer server;

  @TempDir Path root;
  private int deliveries;

  @BeforeAll
  static void start() throws IOException {
    server = new SftpServer();
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(server).ifPresent(SftpServer::close);
  }

  @Override
  String connection() {
    return server.connection(root);
  }

  @Test
  void onlyAServerWhoseKeyIsKnownIsLoggedInTo() {
    sluice.write("known", server.knownHost());
    sluice.write("others", server.knownHost().replace("127.0.0.1", "files.example.com"));
    login(server.connection(root, "known_hosts: known"));

    for (String trust :
        List.of(
            "timeout: 9s", "host_key: 'SHA256:" + "A".repeat(43) + "'", "known_hosts: others")) {
      assertThatThrownBy(() -> login(server.connection(root, trust)))
          .hasMessageContainingAll("'far'", server.fingerprint(), "no credential was sent");
    }
    assertThatThrownBy(() -> login(connection().replace(SftpServer.PASSPHRASE, "mistyped")))
        .hasMessageContaining("'passphrase'")
        .hasMessageNotContaining("mistyped");
  }

  @Test
  void aFileThatIsStillGrowingWaitsForTheNextRun() throws Exception {
    deliver("whole.csv", "id\n1\n");
    Path growing = Files.writeString(root.resolve("growing.csv"), "id\n2");
    load("file: '*.csv', once: true");
    ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused = sender.scheduleAtFixedRate(() -> append(growing), 0, 200, TimeUnit.MILLISECONDS);
      assertThat(sluice.run().status()).isEqualTo(Status.SUCCESS);
    } finally {
      sender.shutdown();
      assertThat(sender.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
    assertIds("1");

    deliver("growing.csv", "id\n25\n");
    sluice.run();
    assertIds("1", "25");
  }

  @Test
  void anUploadThatStallsWithinALineWaitsForTheNextRun() throws Exception {
    Path stalled = Files.writeString(root.resolve("stalled.csv"), "id\n2");
    deliver("whole.csv", "id\n1");
    load("file: '*.csv', once: true");
    ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    sluice.before(
        Phase.STAGE,
        () -> {
          var unused = sender.schedule(() -> append(stalled), 5, TimeUnit.SECONDS);
        });
    try {
      assertThat(sluice.run().status()).isEqualTo(Status.SUCCESS);
    } finally {
      sender.shutdownNow();
    }
    assertIds("1");
  }

  @Test
  @Timeout(60)
  void aServerThatHangsInAnUploadIsGivenUp() throws Exception {
    sluice.write(
        "sluice.yaml",
        "connections: {far: %s}".formatted(connection().replaceFirst("}$", ", timeout: 3s}")));
    try (FileStore store = FileStores.open(ProjectFolder.open(folder), "far", new Origin("m", 1))) {
      String ticket = store.reserve("a.csv");
      // The server cannot open a pipe that nobody reads, while it still answers SSH's keep-alive.
      Path pipe = root.resolve(ticket);
      assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

      assertThatThrownBy(() -> store.upload(ticket, "a.csv", folder.resolve("sluice.yaml")))
          .hasMessageContaining("no answer within 'timeout'")
          .isInstanceOfSatisfying(
              SluiceException.class,
              e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.TRANSIENT));
      new RandomAccessFile(pipe.toFile(), "rw").close();
    }
  }

  @Test
  void onceDownloadsNoFileThatTheServerShowsUnchanged() throws IOException {
    deliver("a.csv", "id\n1\n");
    load("file: a.csv, once: true");
    sluice.run();
    FileTime time = Files.getLastModifiedTime(root.resolve("a.csv"));
    // Were it downloaded, this would stop the step.
    Files.setLastModifiedTime(Files.writeString(root.resolve("a.csv"), "id\n2\n"), time);

    assertThat(sluice.run().status()).isEqualTo(Status.SKIPPED);
  }

  @Override
  void deliver(String path, String text) {
    put(path, text);
    assertThat(root.resolve(path).toFile().setLastModified(++deliveries * 1000L)).isTrue();
  }

  private static void append(Path file) {
    try {
      Files.writeString(file, "0", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void login(String connection) {
    sluice.write("sluice.yaml", "connections: {far: " + connection + "}");
    FileStores.open(ProjectFolder.open(folder), "far", new Origin("m", 1)).close();
  }
}
