package io.sluice.connectors.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** PgBouncer in session mode, in front of one test's database. */
public final class PgBouncer implements AutoCloseable {
  private final Path folder;
  private final Process process;
  private final TestDatabase pooled;

  public PgBouncer(TestDatabase database) throws IOException {
    Path program =
        Machine.program("pgbouncer", List.of(Path.of("/usr/sbin")))
            .orElseThrow(() -> Machine.missing("PgBouncer", "pgbouncer"));
    URI server = URI.create(database.url().substring("jdbc:".length()));
    int port = Ports.reserve();
    folder = Machine.temporaryFolder("pgbouncer");
    Files.writeString(
        folder.resolve("pgbouncer.ini"),
        """
        [databases]
        * = host=%1$s port=%2$s user=%3$s
        [pgbouncer]
        listen_addr = %1$s
        listen_port = %4$s
        unix_socket_dir =
        auth_type = any
        pool_mode = session
        ignore_startup_parameters = extra_float_digits
        %5$s
        """
            .formatted(
                Machine.LOOPBACK,
                server.getPort(),
                database.user(),
                port,
                Machine.isRoot() ? "user = nobody" : ""));
    process = Machine.start(folder, List.of(program.toString(), "pgbouncer.ini"));
    pooled =
        new TestDatabase(
            "jdbc:postgresql://%s:%s%s".formatted(Machine.LOOPBACK, port, server.getPath()),
            database.user(),
            "set time zone 'UTC'",
            () -> {});
    Machine.await(process, folder, pooled);
  }

  /** The database, as it is reached through the pooler. */
  public TestDatabase database() {
    return pooled;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Machine.delete(folder);
  }
}
