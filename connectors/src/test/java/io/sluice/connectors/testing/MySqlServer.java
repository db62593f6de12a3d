package io.sluice.connectors.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.opentest4j.TestAbortedException;

/**
 * A MySQL server on loopback, whose clock is nine hours ahead of UTC. Debian has none, so the
 * system property {@code sluice.test.mysql} names the folder of {@code mysqld}.
 */
public final class MySqlServer implements AutoCloseable {
  private final int port = Machine.freePort();
  private final Path folder;
  private final Process process;

  /** Starts the server, or skips the test if none is named. */
  public MySqlServer() {
    String binaries = System.getProperty("sluice.test.mysql");
    if (binaries == null) {
      throw new TestAbortedException("This test needs MySQL: -Dsluice.test.mysql=FOLDER_OF_MYSQLD");
    }
    folder = Machine.temporaryFolder("mysql");
    Machine.run(folder, command(binaries, "--initialize-insecure"));
    process =
        Machine.start(
            folder,
            command(
                binaries,
                "--bind-address=" + Machine.LOOPBACK,
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--mysqlx=off",
                "--default-time-zone=+09:00"));
    Machine.await(process, folder, database(""));
  }

  /** A database by its name, through MariaDB's driver; the server itself for an empty name. */
  public TestDatabase database(String name) {
    String url = "jdbc:mariadb://%s:%s/%s".formatted(Machine.LOOPBACK, port, name);
    return new TestDatabase(url, "root", "set time_zone = '+00:00', sql_mode = ''", () -> {});
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Machine.delete(folder);
  }

  private List<String> command(String binaries, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(binaries, "mysqld").toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--skip-log-bin",
                "--innodb-flush-method=nosync",
                "--performance-schema=off"));
    if (Machine.isRoot()) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }
}
