package io.sluice.connectors.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A MariaDB server on loopback, stopped when the JVM ends. */
public final class MariaDbServer {
  private static final List<String> QUICK =
      List.of(
          "--debug-no-sync",
          "--innodb-flush-method=nosync",
          "--innodb-flush-log-at-trx-commit=0",
          "--innodb-doublewrite=0",
          "--innodb-file-per-table=0",
          "--innodb-log-file-size=32M");
  private static @Nullable MariaDbServer shared;

  private final int port = Ports.reserve();
  private final SchemasOfTests schemas =
      new SchemasOfTests(
          "jdbc:mariadb://%s:%s/".formatted(Machine.LOOPBACK, port),
          "utf8mb4_general_ci",
          script -> script);
  private final List<String> settings;

  private MariaDbServer(List<String> settings) {
    this.settings = settings;
  }

  /** Starts a server for the caller alone, with MariaDB's own defaults and these options. */
  public static MariaDbServer start(String... options) {
    MariaDbServer server = new MariaDbServer(List.of(options));
    server.startHere(Machine::temporaryFolder);
    return server;
  }

  static synchronized MariaDbServer shared() {
    if (shared == null) {
      MariaDbServer server = new MariaDbServer(QUICK);
      if (Machine.hasDocker()) {
        Containers.startMariaDb(server.port);
      } else {
        server.startHere(QuickFolders::create);
      }
      shared = server;
    }
    return shared;
  }

  public TestDatabase newDatabase() {
    return schemas.newDatabase();
  }

  /** A database with this name on the server that the tests share. */
  public static TestDatabase newSharedDatabase(String name) {
    return shared().schemas.newDatabase(name);
  }

  private void startHere(Function<String, Path> folders) {
    Path server = program("mariadbd");
    Path installer = program("mariadb-install-db");
    Path folder = folders.apply("mariadb");
    DataTemplates.install(
        folder,
        server,
        command(installer, folder, "--auth-root-authentication-method=normal", "--skip-test-db"));
    Process process =
        Machine.start(
            folder,
            command(
                server,
                folder,
                "--bind-address=" + Machine.LOOPBACK,
                "--port=" + port,
                // A server that starts deletes the temporary tables here, whoever has made them.
                "--tmpdir=" + folder,
                "--socket=" + folder.resolve("socket")));
    schemas.await(process, folder);
  }

  private List<String> command(Path program, Path folder, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--character-set-server=utf8mb4"));
    command.addAll(settings);
    if (Machine.isRoot()) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }

  static Path program(String name) {
    return Machine.program(name, List.of(Path.of("/usr/sbin"), Path.of("/usr/libexec")))
        .orElseThrow(() -> Machine.missing("MariaDB", "mariadb-server"));
  }
}
