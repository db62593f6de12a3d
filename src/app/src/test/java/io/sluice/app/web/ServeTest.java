package io.sluice.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.Main;
import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.Slow;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The server is a process of its own, so a command that was not forwarded could not open DuckDB.
 */
@Timeout(120)
@Slow
class ServeTest {
  private static final String SETTINGS = "connections: {dw: {url: 'jdbc:duckdb:dw.duckdb'}}\n";

  @TempDir Path folder;

  @Test
  void takesOtherCommandsUntilItIsTerminated() throws Exception {
    Shell shell =
        new Shell(folder)
            .write("sluice.yaml", SETTINGS)
            .write("mappings/wrong.yaml", "stps: []")
            .write("mappings/m.yaml", "steps: [{name: first, sql: select 1}]");
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--project=" + folder,
                "--json")
            .redirectError(folder.resolve("serve.err").toFile())
            .start();
    try {
      JsonNode ready = new Shell.Result(0, server.inputReader().readLine(), "").json();
      assertThat(ready.get("message").asText()).isEqualTo("Sluice is ready");
      for (String part : List.of("console", "gateway", "rest")) {
        URI address = URI.create(ready.get(part).asText());
        assertThat(address).hasHost("127.0.0.1");
        new Socket(address.getHost(), address.getPort()).close();
      }

      assertThat(ready.get("link").asText())
          .isEqualTo(
              ready.get("console").asText()
                  + "?token="
                  + Files.readString(folder.resolve(".sluice/token")).strip());

      assertThat(firstStepOfARun(shell)).isEqualTo("first");
      shell.write("mappings/m.yaml", "steps: [{name: edited, sql: select 2}]");
      assertThat(firstStepOfARun(shell)).isEqualTo("edited");
      assertThat(shell.sluice("run", "wrong").status()).isEqualTo(2);
      assertThat(shell.sluice("serve").err())
          .contains("already running", String.valueOf(server.pid()));

      Files.createDirectory(folder.resolve("below"));
      new Shell(folder.resolve("below")).sluice("--project", "..", "bpmn", "m", "-o", "m.bpmn");
      assertThat(folder.resolve("below/m.bpmn")).isNotEmptyFile();

      shell.write("sluice.yaml", SETTINGS + "work_schema: other");
      assertThat(shell.sluice("run", "m").err()).contains("Restart `sluice serve`");
      shell.write("sluice.yaml", SETTINGS);

      server.destroy();
      server.waitFor();
      assertThat(folder.resolve(".sluice/socket")).doesNotExist();
      assertThat(folder.resolve("serve.err"))
          .content()
          .contains("Handing jobs back")
          .doesNotContain("\tat ");
      assertThat(shell.sluice("runs", "--json").json()).hasSize(2);
    } finally {
      server.destroyForcibly();
    }
  }

  private static String firstStepOfARun(Shell shell) {
    return shell.sluice("run", "m", "--json").json().at("/steps/0/name").asText();
  }
}
