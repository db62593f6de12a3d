package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.DoubleSupplier;

/** One file with 2% bad rows into PostgreSQL, by Sluice, Spring Batch and pgloader. */
final class PeersBenchmark {
  private static final String SLUICE = "Sluice";

  /** A tool that lets the database find the bad rows is so slow that it gets a share of them. */
  private static final int SHARE = 100;

  private final PostgresWarehouse warehouse;
  private final Project project;
  private final Peers peers;
  private final Sales sales;
  private final Path file;
  private final Figures figures;
  private final String expected;

  private PeersBenchmark(PostgresWarehouse warehouse, Project project, int rows) {
    this.warehouse = warehouse;
    this.project = project;
    this.peers = new Peers(warehouse.database);
    this.sales = new Sales(1, rows, Fate::ofArrival);
    this.file = sales.write(project.file("sales.csv"));
    this.figures = new Figures("A file of %d rows, seconds".formatted(rows));
    warehouse.seedTarget(sales.writeValid(project.file("valid.csv")));
    this.expected = warehouse.checksum();
  }

  static void run() {
    try (PostgresWarehouse warehouse = PostgresWarehouse.start();
        Project project = new Project(warehouse)) {
      for (String way : Settings.list("checks", "hand,database")) {
        switch (way) {
          case "hand" -> new PeersBenchmark(warehouse, project, Settings.ROWS).checkedByHand();
          case "database" ->
              new PeersBenchmark(warehouse, project, Settings.ROWS / SHARE).checkedByDatabase();
          default ->
              throw new IllegalArgumentException("The checks are hand and database, not " + way);
        }
      }
    }
  }

  private void checkedByHand() {
    for (int round = 0; round < Settings.ROUNDS; round++) {
      measure(SLUICE, () -> sluice(""));
      measure("Sluice, bulk", () -> sluice(", bulk: true"));
      for (String chunk : Settings.list("chunks", "2000")) {
        for (int threads : new int[] {1, 2}) {
          measure(
              "Spring Batch, validator, chunks of %s, threads: %d".formatted(chunk, threads),
              () -> peers.springBatch(file, Integer.parseInt(chunk), threads, true));
        }
      }
      measure("pgloader into staging, then SQL by hand", this::pgloaderAndSql);
    }
    figures.print();
  }

  /** A chunk with a bad row is written again row by row, so small ones do best. */
  private void checkedByDatabase() {
    for (int round = 0; round < Settings.ROUNDS; round++) {
      measure(SLUICE, () -> sluice(""));
      for (String chunk : Settings.list("small-chunks", "10")) {
        int rows = Integer.parseInt(chunk);
        measure(
            "Spring Batch, chunks of %d, threads: 2".formatted(rows),
            () -> peers.springBatch(file, rows, 2, false));
        pgloaderAlone(rows);
      }
    }
    figures.print();
  }

  private double sluice(String options) {
    return project
        .served(project.newMapping("source: {file: sales.csv}, target: sales" + options))
        .secondsToLoad(sales);
  }

  private double pgloaderAndSql() {
    warehouse.database.execute(
        "drop table if exists arrivals; create unlogged table arrivals as table sales with no data");
    return peers.pgloader(file, "arrivals", 25_000, 1)
        + Figures.seconds(
            () -> {
              warehouse.database.execute("analyze arrivals");
              warehouse.appendByHand("arrivals");
            });
  }

  /** After a false foreign key it drops good rows of the same batch, so those are counted. */
  private void pgloaderAlone(int batchRows) {
    String name = "pgloader, batches of " + batchRows;
    time(name, () -> peers.pgloader(file, Warehouse.TARGET, batchRows, 2));
    figures.add(
        name + ": good rows left out",
        (double) (sales.counts().get("inserted") - warehouse.number("select count(*) from sales")));
  }

  private void measure(String name, DoubleSupplier load) {
    time(name, load);
    assertThat(warehouse.checksum()).as(name).isEqualTo(expected);
  }

  private void time(String name, DoubleSupplier load) {
    warehouse.emptyTarget(Warehouse.TARGET);
    warehouse.settle(Warehouse.TARGET);
    figures.add(name, load.getAsDouble(), SLUICE);
    // A tool that takes rows as they come has loaded the first of two with one key.
    warehouse.database.execute("delete from sales where id % 400 = " + Fate.SHARED_KEY);
  }
}
