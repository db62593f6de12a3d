package io.sluice.connectors.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL server on loopback, whose clock is nine hours ahead of UTC, stopped when the JVM ends.
 * Debian has none, so the system property {@code sluice.test.mysql} names the folder of {@code
 * mysqld}.
 */
public final class MySqlServer {
  public static final String BINARIES_PROPERTY = "sluice.test.mysql";

  private static final Pattern COLUMN_REFERENCE =
      Pattern.compile(
          "(?i)([(,]\\s*)(\\w+|\"[^\"]+\")( (?:[^,()]|\\([\\d, ]+\\))+?) (references \\w+ ?\\(\\w+\\)(?: on delete (?:cascade|set null))?)");

  private static final List<String> QUICK =
      List.of(
          "--innodb-flush-method=nosync",
          "--innodb-flush-log-at-trx-commit=0",
          "--innodb-doublewrite=0",
          "--innodb-log-writer-threads=off",
          "--innodb-file-per-table=0");

  private static @Nullable SchemasOfTests shared;

  private MySqlServer() {}

  static synchronized TestDatabase newDatabase() {
    if (shared == null) {
      shared = start(QuickFolders.create("mysql"), QUICK);
    }
    return shared.newDatabase();
  }

  /** A database on a server of the caller's own, which syncs to disk and has these options. */
  public static TestDatabase newDurableDatabase(String... options) {
    return start(Machine.temporaryFolder("mysql"), List.of(options)).newDatabase();
  }

  private static SchemasOfTests start(Path folder, List<String> settings) {
    Path server = Path.of(System.getProperty(BINARIES_PROPERTY), "mysqld");
    int port = Ports.reserve();
    DataTemplates.install(
        folder, server, command(server, folder, settings, "--initialize-insecure"));
    Process process =
        Machine.start(
            folder,
            command(
                server,
                folder,
                settings,
                "--bind-address=" + Machine.LOOPBACK,
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--tmpdir=" + folder,
                "--mysqlx=off",
                "--default-time-zone=+09:00"));
    SchemasOfTests schemas =
        new SchemasOfTests(
            "jdbc:mysql://%s:%s/".formatted(Machine.LOOPBACK, port),
            "utf8mb4_0900_ai_ci",
            MySqlServer::withForeignKeys);
    schemas.await(process, folder);
    return schemas;
  }

  /** Before version 9, MySQL reads a column's REFERENCES and ignores it. */
  private static String withForeignKeys(String script) {
    return COLUMN_REFERENCE.matcher(script).replaceAll("$1foreign key ($2) $4, $2$3");
  }

  private static List<String> command(
      Path server, Path folder, List<String> settings, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                server.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--skip-log-bin",
                "--performance-schema=off"));
    command.addAll(settings);
    if (Machine.isRoot()) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }
}
