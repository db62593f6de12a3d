package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

/** An upsert that changes a fifth of its rows, with and without a journal, and its undo. */
final class UndoBenchmark {
  private static final String PLAIN = "without undo";
  private static final String STEP =
      "source: {table: arrivals}, target: sales, strategy: incremental_update";

  private UndoBenchmark() {}

  static void run() {
    for (String product : Settings.list("databases", "postgresql")) {
      try (Warehouse warehouse = Warehouse.start(product);
          Project project = new Project(warehouse)) {
        Sales sales =
            new Sales(1, Settings.ROWS, number -> number % 5 == 0 ? Fate.CHANGED : Fate.UNCHANGED);
        warehouse.source("arrivals", sales.write(project.file("sales.csv")));
        warehouse.seedTarget(Sales.clean(1, Settings.ROWS).write(project.file("before.csv")));
        String before = warehouse.checksum();
        Figures figures =
            new Figures("upsert on %s, %d rows, seconds".formatted(product, Settings.ROWS));
        for (int round = 0; round < Settings.ROUNDS; round++) {
          if (round > 0) {
            warehouse.seedTarget(project.file("before.csv"));
          }
          warehouse.settle(Warehouse.TARGET);
          Project.Timed run = project.served(project.newMapping(STEP, "undo: 1d"));
          figures.add("with undo: 1d", run.secondsToLoad(sales), PLAIN);
          figures.add(
              "sluice undo", project.command("undo", run.json().path("run").asText()).seconds());
          assertThat(warehouse.checksum()).as("after the undo").isEqualTo(before);

          warehouse.seedTarget(project.file("before.csv"));
          warehouse.settle(Warehouse.TARGET);
          figures.add(PLAIN, project.served(project.newMapping(STEP)).secondsToLoad(sales));
        }
        figures.print();
      }
    }
  }
}
