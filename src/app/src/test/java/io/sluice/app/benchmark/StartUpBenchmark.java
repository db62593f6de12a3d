package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Commands that have next to nothing to do, from cold and through {@code serve}. */
final class StartUpBenchmark {
  private static final int SERVED_ROUNDS = 11;

  private StartUpBenchmark() {}

  static void run() {
    for (String product : Settings.list("databases", "postgresql,duckdb")) {
      try (Warehouse warehouse = Warehouse.start(product);
          Project project = new Project(warehouse)) {
        measure(warehouse, project, new Figures("Start-up on %s, seconds".formatted(product)));
      }
    }
  }

  private static void measure(Warehouse warehouse, Project project, Figures figures) {
    Sales bad = new Sales(1, 20, Fate::ofBadRow);
    bad.write(project.file("bad.csv"));
    warehouse.emptyTarget(Warehouse.TARGET);
    String mapping = project.newMapping("source: {file: bad.csv}, target: sales");
    project.cold("run", mapping).secondsToLoad(bad);
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++) {
      warehouse.emptyTarget(Project.ONE_ROW);
      figures.add("java -version", Figures.seconds(StartUpBenchmark::startJava));
      figures.add(
          "run, one row", project.cold("run", Project.ONE_ROW).secondsToLoad(Sales.clean(1, 1)));
      Project.Timed validate = project.cold("validate", mapping);
      assertThat(validate.json().path("valid").asBoolean()).isTrue();
      figures.add("validate", validate.seconds());
      Project.Timed list = project.cold("errors", "list", mapping);
      assertThat(list.json()).hasSize((int) bad.rows());
      figures.add("errors list", list.seconds());
    }
    project.stillServed(Project.ONE_ROW);
    for (int round = 0; round < SERVED_ROUNDS; round++) {
      // While it is served, a DuckDB file admits nobody who could empty the table.
      Sales row = Sales.clean(2 + round, 1);
      row.write(project.file("one.csv"));
      figures.add(
          "run, one row, through serve", project.stillServed(Project.ONE_ROW).secondsToLoad(row));
    }
    figures.print();
    project.requireQuietLog();
  }

  private static void startJava() {
    try {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      Process process =
          new ProcessBuilder(java, "-version")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      assertThat(process.onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
