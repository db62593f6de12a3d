package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.SftpServer;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.store.FileStores;
import io.sluice.spi.yaml.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class SftpTest extends StoreContract {
  private static SftpServer server;

  @TempDir Path root;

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

  private void login(String connection) {
    sluice.write("sluice.yaml", "connections: {far: " + connection + "}");
    FileStores.open(ProjectFolder.open(folder), "far", new Origin("m", 1)).close();
  }
}
