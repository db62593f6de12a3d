package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Rows that together outgrow the heap, through every command that handles rows. */
final class LargeRowsBenchmark {
  private static final int ROWS = 300;
  private static final String MEGABYTE = "0123456789".repeat(100_000);

  private LargeRowsBenchmark() {}

  static void run() {
    for (String product : Settings.list("databases", "postgresql,duckdb,mariadb")) {
      try (Warehouse warehouse = Warehouse.start(product);
          Project project =
              new Project(warehouse, "other: " + warehouse.database.connectionYaml())) {
        measure(product, warehouse, project);
      }
    }
  }

  private static void measure(String product, Warehouse warehouse, Project project) {
    String text = product.equals("mariadb") ? "longtext" : "text";
    for (String table : List.of("large", "copied")) {
      warehouse.database.execute(
          "create table %s (id int primary key, n int, body %s)".formatted(table, text));
    }
    write(project.file("large.csv"));
    String mapping = project.newMapping("source: {file: large.csv}, target: large");
    String copy = project.newMapping("source: {connection: other, table: large}, target: copied");

    Figures figures = new Figures("%s, %d rows of 1 MB, seconds".formatted(product, ROWS));
    figures.add("all rejected", project.cold("run", mapping).seconds());
    figures.add("errors list --json", project.unread("errors", "list", mapping, "--json"));
    figures.add("errors export", project.cold("errors", "export", mapping, "large.xlsx").seconds());
    figures.add(
        "errors fix --where",
        project.cold("errors", "fix", mapping, "--where", "n=x", "n=1").seconds());
    figures.add("replay", project.cold("replay", mapping).seconds());
    figures.add("from another connection", project.cold("run", copy).seconds());
    assertThat(warehouse.number("select sum(n * length(body)) from copied"))
        .isEqualTo((long) ROWS * MEGABYTE.length());
    figures.print();
  }

  private static void write(Path file) {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,n,body\n");
      for (int id = 1; id <= ROWS; id++) {
        out.write(id + ",x," + MEGABYTE + "\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
