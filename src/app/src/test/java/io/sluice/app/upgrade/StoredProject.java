package io.sluice.app.upgrade;

import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.MariaDbServer;
import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A project as a release left it. Its folder of resources has the project's files, and for each
 * database an archive with {@code .sluice/} and the database: DuckDB's file, or the output of
 * {@code pg_dump --inserts} or {@code mariadb-dump}. The release wrote them, and they never change.
 */
record StoredProject(Shell shell, TestDatabase database) implements AutoCloseable {
  static StoredProject restore(String version, String product, Path folder)
      throws IOException, URISyntaxException {
    Path stored = Path.of(StoredProject.class.getResource(version).toURI());
    copy(stored.resolve("project"), folder);
    try (FileSystem archive = FileSystems.newFileSystem(stored.resolve(product + ".zip"))) {
      copy(archive.getPath("/"), folder);
    }
    // Stored plans name the database, so it keeps its name.
    TestDatabase database =
        switch (product) {
          case "postgresql" -> TestDatabase.postgresql();
          case "mariadb" -> MariaDbServer.newSharedDatabase("warehouse");
          default -> TestDatabase.duckdb(folder.resolve("warehouse.duckdb"));
        };
    if (!product.equals("duckdb")) {
      database.execute(Files.readString(folder.resolve("warehouse.sql")));
    }
    return new StoredProject(
        new Shell(folder)
            .write("sluice.yaml", "connections: {dw: %s}".formatted(database.connectionYaml())),
        database);
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        Path copy = to.resolve(from.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
