package io.sluice.connectors.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** npm's json-server on loopback: a REST service that was not written for these tests. */
public final class JsonServer implements AutoCloseable {
  private final Path folder = Machine.temporaryFolder("json-server");
  private final int port = Ports.reserve();
  private final Process process;

  /** Serves a copy of the file. */
  public JsonServer(Path data) throws IOException {
    Path npm =
        Machine.program("npm", List.of())
            .orElseThrow(
                () -> Machine.missing("This test needs npm (on Debian: apt-get install npm)."));
    Files.copy(data, folder.resolve("db.json"));
    Machine.run(
        folder,
        List.of(
            npm.toString(),
            "install",
            "--prefix=.",
            "--prefer-offline",
            "--ignore-scripts",
            "--no-audit",
            "json-server@0.17.4"));
    process =
        Machine.start(
            folder,
            List.of(
                "node",
                "node_modules/json-server/lib/cli/bin.js",
                "--host=" + Machine.LOOPBACK,
                "--port=" + port,
                "db.json"));
    Machine.await(process, folder, () -> Machine.knock(port));
  }

  public String url() {
    return "http://%s:%s".formatted(Machine.LOOPBACK, port);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Machine.delete(folder);
  }
}
