package io.sluice.connectors.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A database server on loopback that keeps what it has committed, and can be killed. */
public final class KillableServer implements AutoCloseable {
  private static final int TRIES_TO_START = 20;

  private final Path folder;
  private final List<String> command;
  private final TestDatabase administration;
  private Process process;

  KillableServer(Path folder, List<String> command, TestDatabase administration) {
    this.folder = folder;
    this.command = command;
    this.administration = administration;
    this.process = Machine.start(folder, command);
    Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    revive();
  }

  public static KillableServer mariadb(Path folder) {
    Path server = MariaDbServer.program("mariadbd");
    DataTemplates.install(
        folder,
        server,
        command(
            MariaDbServer.program("mariadb-install-db"),
            folder,
            "--auth-root-authentication-method=normal",
            "--skip-test-db"));
    return start("mariadb", server, folder);
  }

  /** From the folder that {@link MySqlServer#BINARIES_PROPERTY} names. */
  public static KillableServer mysql(Path folder) {
    Path server = Path.of(System.getProperty(MySqlServer.BINARIES_PROPERTY), "mysqld");
    DataTemplates.install(folder, server, command(server, folder, "--initialize-insecure"));
    return start(
        "mysql",
        server,
        folder,
        "--mysqlx=off",
        "--skip-log-bin",
        "--performance-schema=off",
        "--innodb-log-writer-threads=off");
  }

  /** Makes a database, and returns it as the value of a connection in {@code sluice.yaml}. */
  public String newDatabase(String name) {
    administration.execute("create database " + name);
    return "{url: '%s', user: %s}"
        .formatted(administration.url().replaceFirst("[^/]*$", name), administration.user());
  }

  /** SIGKILL to each of its processes. */
  public void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** Starts it again if it has died, and waits until it has recovered. */
  public void revive() {
    for (int tries = 1; ; tries++) {
      if (!process.isAlive()) {
        process = Machine.start(folder, command);
      }
      try {
        Machine.await(process, folder, administration);
        return;
      } catch (IllegalStateException e) {
        // PostgreSQL does not start while a process of its predecessor is still dying.
        if (tries == TRIES_TO_START) {
          throw e;
        }
      }
    }
  }

  /** Lets it shut down, so that it leaves no shared memory behind. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    kill();
  }

  private static KillableServer start(String product, Path server, Path folder, String... options) {
    int port = Ports.reserve();
    List<String> command = command(server, folder, options);
    command.add("--bind-address=" + Machine.LOOPBACK);
    command.add("--port=" + port);
    // A server that starts deletes the temporary tables in this folder, whoever has made them.
    command.add("--tmpdir=" + folder);
    command.add("--socket=" + folder.resolve("socket"));
    String url = "jdbc:%s://%s:%s/".formatted(product, Machine.LOOPBACK, port);
    return new KillableServer(folder, command, new TestDatabase(url, "root", "do 0", () -> {}));
  }

  private static List<String> command(Path program, Path folder, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--character-set-server=utf8mb4"));
    if (Machine.isRoot()) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }
}
