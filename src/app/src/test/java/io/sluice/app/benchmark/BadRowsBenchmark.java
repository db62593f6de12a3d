package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

/** What bad rows cost: the run that meets them, and later runs while they stay open. */
final class BadRowsBenchmark {
  private static final String STEP = "source: {table: arrivals}, target: sales";
  private static final int SMALL = 1000;

  private final Warehouse warehouse;
  private final Project project;

  private BadRowsBenchmark(Warehouse warehouse, Project project) {
    this.warehouse = warehouse;
    this.project = project;
  }

  static void run() {
    try (Warehouse warehouse = PostgresWarehouse.start();
        Project project = new Project(warehouse)) {
      BadRowsBenchmark benchmark = new BadRowsBenchmark(warehouse, project);
      benchmark.halfBad();
      benchmark.manyOpen();
    }
  }

  private void halfBad() {
    Figures figures = new Figures("%d rows from a table, seconds".formatted(Settings.ROWS));
    Sales spoiled =
        new Sales(1, Settings.ROWS, number -> number % 2 == 0 ? Fate.NEW : Fate.ofBadRow(number));
    for (int round = 0; round < Settings.ROUNDS; round++) {
      warehouse.emptyTarget(Warehouse.TARGET);
      figures.add("clean", load(project.newMapping(STEP), Sales.clean(1, Settings.ROWS)));
      warehouse.emptyTarget(Warehouse.TARGET);
      figures.add("half of them bad", load(project.newMapping(STEP), spoiled), "clean");
      assertThat(warehouse.number("select count(*) from sales")).isEqualTo(Settings.ROWS / 2);
    }
    figures.print();
  }

  private void manyOpen() {
    Figures figures = new Figures("%d valid rows from a table, seconds".formatted(SMALL));
    warehouse.emptyTarget(Warehouse.TARGET);
    String burdened = project.newMapping(STEP);
    String free = project.newMapping(STEP);
    load(burdened, new Sales(1, Settings.ROWS, Fate::ofBadRow));
    // Autovacuum would otherwise take a core from some of the runs.
    warehouse.database.execute("vacuum analyze");
    long next = Settings.ROWS + 1L;
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++, next += 2 * SMALL) {
      figures.add("no open rows", load(free, Sales.clean(next, SMALL)));
      figures.add(
          Settings.ROWS + " open rows",
          load(burdened, Sales.clean(next + SMALL, SMALL)),
          "no open rows");
    }
    noteManyKeys();
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++, next += SMALL) {
      figures.add(
          "and as many keys of later rows",
          load(burdened, Sales.clean(next, SMALL)),
          "no open rows");
    }
    assertThat(warehouse.number("select count(*) from sales"))
        .isEqualTo(3L * SMALL * Settings.SHORT_ROUNDS);
    figures.print();
  }

  /** As many small loads would leave them, before the planner has heard of any. */
  private void noteManyKeys() {
    warehouse.database.execute(
        """
        alter table sluice.brought_keys set (autovacuum_enabled = false);
        insert into sluice.brought_keys
        select stack, key_columns, '=-' || n, newer_than
        from (select * from sluice.brought_keys where key_columns <> '' limit 1) noted, generate_series(1, %d) n;
        checkpoint"""
            .formatted(Settings.ROWS));
  }

  private double load(String mapping, Sales sales) {
    warehouse.source("arrivals", sales.write(project.file("sales.csv")));
    return project.served(mapping).secondsToLoad(sales);
  }
}
