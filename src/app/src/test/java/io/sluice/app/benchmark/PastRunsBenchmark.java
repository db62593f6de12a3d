package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** A small load, in a project that is new and in one whose mapping has run many times. */
final class PastRunsBenchmark {
  private static final int PAST = 10_000;
  private static final int ROWS = 100;
  private static final Map<String, String> STEPS =
      Map.of(
          "plain", "source: {file: sales.csv}, target: sales, strategy: incremental_update",
          "once", "source: {file: 'new-*.csv', once: true}, target: sales");

  private PastRunsBenchmark() {}

  static void run() {
    try (PostgresWarehouse fresh = PostgresWarehouse.start()) {
      Warehouse aged = fresh.neighbour();
      try (Project few = new Project(fresh);
          Project many = new Project(aged)) {
        begin(fresh, few);
        begin(aged, many);
        multiply(aged);
        Figures figures =
            new Figures(
                "%d rows after 1 and %d runs of each mapping, seconds".formatted(ROWS, PAST));
        for (int round = 1; round <= 2 * Settings.SHORT_ROUNDS; round++) {
          measure(figures, few, "new", round);
          measure(figures, many, "old", round);
        }
        figures.print();
      }
    }
  }

  private static void begin(Warehouse warehouse, Project project) {
    warehouse.emptyTarget(Warehouse.TARGET);
    STEPS.forEach((name, step) -> project.mapping(name, List.of(step)));
    measure(new Figures(""), project, "new", 0);
  }

  private static void measure(Figures figures, Project project, String age, int round) {
    Sales plain = new Sales(1 + 2L * round * ROWS, ROWS, Fate::ofArrival);
    plain.write(project.file("sales.csv"));
    figures.add("a file, " + age, project.served("plain").secondsToLoad(plain), "a file, new");
    Sales once = new Sales(plain.first() + ROWS, ROWS, Fate::ofArrival);
    once.write(project.file("new-%d.csv".formatted(round)));
    figures.add(
        "a new file under once, " + age,
        project.served("once").secondsToLoad(once),
        "a new file under once, new");
    figures.add(
        "sluice runs, " + age,
        project.command("runs", "--limit", "3").seconds(),
        "sluice runs, new");
  }

  /**
   * Copies all that the first runs have recorded, each time a minute earlier and with another file.
   */
  private static void multiply(Warehouse warehouse) {
    for (String table :
        List.of("step_log", "job_log", "step_notes", "error_counts", "loaded_files", "run_log")) {
      warehouse.database.execute(
          """
          insert into sluice.%1$s
          select copy.* from sluice.%1$s one join sluice.run_log run using (run_id), generate_series(1, %2$d) n,
            jsonb_populate_record(one, jsonb_build_object(
              'run_id', md5(run.run_id || n), 'started_at', run.started_at - n * interval '1 minute', 'ended_at', run.ended_at - n * interval '1 minute',
              'file_path', 'old-' || n || '.csv', 'content_hash', md5('a' || n) || md5('b' || n) || ':100:' || md5('c' || n))) copy
          where run.mapping in ('plain', 'once')"""
              .formatted(table, PAST - 1));
    }
    warehouse.database.execute("vacuum analyze");
    assertThat(warehouse.number("select count(*) from sluice.run_log where mapping = 'once'"))
        .isEqualTo(PAST);
  }
}
