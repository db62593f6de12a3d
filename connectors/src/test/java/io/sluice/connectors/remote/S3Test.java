package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.S3Server;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import io.sluice.spi.yaml.Origin;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@Slow
class S3Test extends StoreContract {
  private static S3Server server;

  @BeforeAll
  static void start() throws IOException {
    server = new S3Server();
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(server).ifPresent(S3Server::close);
  }

  @Override
  String connection() {
    return server.connection(folder.getFileName().toString());
  }

  @Test
  void aWrongKeyIsNamedButNotQuoted() {
    sluice.write(
        "sluice.yaml",
        "connections: {far: %s}".formatted(connection().replace(S3Server.SECRET_KEY, "mistyped")));
    try (FileStore refusing =
        FileStores.open(ProjectFolder.open(folder), "far", new Origin("m", 1))) {
      assertThatThrownBy(() -> refusing.list("in", entry -> {}))
          .hasMessageContainingAll("'far'", "403", "keys")
          .hasMessageNotContaining("mistyped")
          .hasNoCause();
    }
  }
}
