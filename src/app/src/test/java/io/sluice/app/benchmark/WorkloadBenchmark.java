package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** An append, an upsert and a file, each beside SQL written by hand that leaves the same target. */
final class WorkloadBenchmark {
  private final Warehouse warehouse;
  private final Project project;
  private final Figures figures;

  /**
   * The step's keys, what resets the target, and what does the step's work by hand: in place, after
   * staging what it is given there, and after staging and checking all rows.
   */
  private record Workload(
      String name,
      Sales sales,
      String step,
      Runnable reset,
      Runnable byHand,
      Runnable staged,
      Runnable checked) {}

  private WorkloadBenchmark(Warehouse warehouse, Project project, Figures figures) {
    this.warehouse = warehouse;
    this.project = project;
    this.figures = figures;
  }

  static void run() {
    for (String product : Settings.list("databases", "postgresql,duckdb,mariadb")) {
      List<String> ways =
          Settings.list("ways", product.equals("postgresql") ? "served,bulk,cold" : "served");
      try (Warehouse warehouse = Warehouse.start(product);
          Project project = new Project(warehouse)) {
        for (String name : Settings.list("workloads", "append,upsert,file")) {
          Figures figures =
              new Figures("%s on %s, %d rows, seconds".formatted(name, product, Settings.ROWS));
          WorkloadBenchmark benchmark = new WorkloadBenchmark(warehouse, project, figures);
          Workload workload = benchmark.prepare(name);
          for (int round = 0; round < Settings.ROUNDS; round++) {
            benchmark.measure(workload, ways);
          }
          figures.print();
        }
      }
    }
  }

  private void measure(Workload workload, List<String> ways) {
    reset(workload);
    figures.add("by hand", Figures.seconds(workload.byHand()));
    String expected = warehouse.checksum();
    if (Boolean.getBoolean("staged")) {
      measureLimits(workload, ways.contains("bulk"), expected);
    }
    for (String way : ways) {
      reset(workload);
      String step = workload.step() + ", target: sales";
      Project.Timed run =
          switch (way) {
            case "served" -> project.served(project.newMapping(step));
            case "bulk" -> project.served(project.newMapping(step + ", bulk: true"));
            case "cold" -> {
              project.cold("run", Project.ONE_ROW);
              yield project.cold("run", project.newMapping(step));
            }
            default ->
                throw new IllegalArgumentException(
                    "The ways are served, bulk and cold, not " + way);
          };
      figures.add(way, run.secondsToLoad(workload.sales()), "by hand");
      addProfile(way, run.seconds());
      assertThat(warehouse.checksum()).as("%s, %s", workload.name(), way).isEqualTo(expected);
    }
  }

  /** A limit is the same work by hand, with nothing added for a command or its jobs. */
  private void measureLimits(Workload workload, boolean bulk, String expected) {
    // Where the SQL by hand makes the checks anyway, a table's two ways are the same.
    if (!warehouse.checksByHand() || workload.name().equals("file")) {
      figures.add("by hand, staged", byHand(workload, workload.staged(), expected), "by hand");
    }
    figures.add("the limit", byHand(workload, workload.checked(), expected), "by hand");
    if (bulk) {
      Runnable work = () -> warehouse.validatingOnce(workload.checked());
      figures.add("the limit with bulk", byHand(workload, work, expected), "by hand");
    }
  }

  private double byHand(Workload workload, Runnable work, String expected) {
    reset(workload);
    double seconds = Figures.seconds(work);
    assertThat(warehouse.checksum()).as("%s by hand", workload.name()).isEqualTo(expected);
    return seconds;
  }

  private void addProfile(String way, double seconds) {
    Map<String, Double> jobs = warehouse.lastJobs();
    double rest = seconds;
    for (String phase : List.of("stage", "check", "apply")) {
      figures.add("  %s: %s".formatted(way, phase), jobs.get(phase));
      rest -= jobs.get(phase);
    }
    figures.add("  %s: the rest".formatted(way), rest);
  }

  private void reset(Workload workload) {
    workload.reset().run();
    warehouse.settle(Warehouse.TARGET);
  }

  private Workload prepare(String name) {
    return switch (name) {
      case "append" -> append();
      case "upsert" -> upsert();
      case "file" -> file();
      default ->
          throw new IllegalArgumentException(
              "The workloads are append, upsert and file, not " + name);
    };
  }

  private Workload append() {
    Sales sales = new Sales(1, Settings.ROWS, Fate::ofArrival);
    String forHand = sources(sales);
    return new Workload(
        "append",
        sales,
        "source: {table: arrivals}",
        () -> warehouse.emptyTarget(Warehouse.TARGET),
        () -> warehouse.appendByHand(forHand),
        () -> warehouse.stagedByHand(copyOf(forHand), warehouse::appendByHand),
        () -> warehouse.checkedByHand(copyOf("arrivals"), warehouse::appendStaged));
  }

  private Workload upsert() {
    Sales sales = new Sales(1, Settings.ROWS, Fate::ofRevision);
    String forHand = sources(sales);
    Path before = Sales.clean(1, Settings.ROWS).write(project.file("before.csv"));
    return new Workload(
        "upsert",
        sales,
        "source: {table: arrivals}, strategy: incremental_update",
        () -> warehouse.seedTarget(before),
        () -> warehouse.upsertByHand(forHand),
        () -> warehouse.stagedByHand(copyOf(forHand), warehouse::upsertByHand),
        () -> warehouse.checkedByHand(copyOf("arrivals"), warehouse::upsertByHand));
  }

  private Workload file() {
    Sales sales = new Sales(1, Settings.ROWS, Fate::ofLine);
    sales.write(project.file("sales.csv"));
    Path valid = sales.writeValid(project.file("valid.csv"));
    Path readable = sales.writeReadable(project.file("readable.csv"));
    return new Workload(
        "file",
        sales,
        "source: {file: sales.csv}",
        () -> warehouse.emptyTarget(Warehouse.TARGET),
        () -> warehouse.copy(valid, Warehouse.TARGET),
        () ->
            warehouse.stagedByHand(
                table -> warehouse.copy(valid, table),
                table -> copyOf(table).accept(Warehouse.TARGET)),
        () ->
            warehouse.checkedByHand(
                table -> warehouse.copy(readable, table), warehouse::appendStaged));
  }

  /** Copies a table's rows to the one that it is given. */
  private Consumer<String> copyOf(String source) {
    return table ->
        warehouse.database.execute("insert into %s select * from %s".formatted(table, source));
  }

  /** Fills the table that Sluice reads, and returns the one for the SQL by hand. */
  private String sources(Sales sales) {
    warehouse.source("arrivals", sales.write(project.file("sales.csv")));
    if (warehouse.checksByHand()) {
      return "arrivals";
    }
    warehouse.source("valid_arrivals", sales.writeValid(project.file("valid.csv")));
    return "valid_arrivals";
  }
}
