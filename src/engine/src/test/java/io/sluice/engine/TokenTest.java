package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.client.CamundaClient;
import io.camunda.client.api.command.ClientHttpException;
import io.camunda.client.api.command.ClientStatusException;
import io.camunda.client.impl.NoopCredentialsProvider;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest extends SharedEngine {
  @Test
  void aClientWithoutTheTokenIsToldWhereItIs() {
    for (var builder :
        List.of(
            Clients.of(embedded).credentialsProvider(new NoopCredentialsProvider()),
            Clients.of(embedded.address(), embedded.restAddress(), "wrong"))) {
      try (CamundaClient client = builder.build()) {
        assertThatThrownBy(client.newTopologyRequest().useGrpc()::execute)
            .isInstanceOfSatisfying(
                ClientStatusException.class,
                e -> assertThat(e.getStatusCode()).isEqualTo(Status.Code.UNAUTHENTICATED))
            .hasMessageContaining(".sluice/token");
        assertThatThrownBy(client.newCreateDocumentCommand().content("x")::execute)
            .isInstanceOfSatisfying(
                ClientHttpException.class, e -> assertThat(e.code()).isEqualTo(401))
            .hasMessageContaining(".sluice/token");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Bearer", "Bearer TOKEN0", "Basic TOKEN", "Basic ?", "Digest TOKEN", "TOKEN"})
  void onlyTheWholeTokenInItsPlaceCounts(String header) throws Exception {
    var request = new PlainHttp(embedded).request("GET /v2/topology", "");
    assertThat(PlainHttp.send(request).statusCode()).isEqualTo(200);

    request.setHeader("Authorization", header.replace("TOKEN", embedded.token()));

    assertThat(PlainHttp.send(request).statusCode()).isEqualTo(401);
  }

  @Test
  void anOpenFolderIsClosedAndItsTokenLastsUntilItIsDeleted(@TempDir Path folder)
      throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path file = AccessToken.file(folder);

    String token = AccessToken.of(folder);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(AccessToken.of(folder)).isEqualTo(token).hasSize(48);
    Files.writeString(file, "\n");
    assertThatThrownBy(() -> EmbeddedEngine.start(folder)).hasMessageContaining("it is empty");
    Files.delete(file);
    assertThat(AccessToken.of(folder)).isNotEqualTo(token);
  }
}
