package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;

/** The same rows staged whole and in two parts, by one {@code serve}. */
final class PartitionsBenchmark {
  private static final int FILES = 10;

  private PartitionsBenchmark() {}

  static void run() {
    try (PostgresWarehouse warehouse = PostgresWarehouse.start()) {
      Warehouse other = warehouse.neighbour();
      try (Project project = new Project(warehouse, "other: " + other.database.connectionYaml())) {
        Sales sales = new Sales(1, Settings.ROWS, Fate::ofArrival);
        sales.writeApart(FILES, file -> project.file("part-%d.csv".formatted(file)));
        other.source("arrivals", sales.write(project.file("sales.csv")));
        compare(warehouse, project, sales, "{file: 'part-*.csv'}", "2");
        compare(
            warehouse,
            project,
            sales,
            "{connection: other, table: arrivals}",
            "{count: 2, by: id}");
        project.requireQuietLog();
      }
    }
  }

  private static void compare(
      Warehouse warehouse, Project project, Sales sales, String source, String partitions) {
    Figures figures = new Figures("From %s, seconds".formatted(source));
    Set<String> checksums = new HashSet<>();
    for (int round = 0; round < Settings.ROUNDS; round++) {
      for (String way : new String[] {"whole", "in parts"}) {
        warehouse.emptyTarget(Warehouse.TARGET);
        warehouse.settle(Warehouse.TARGET);
        String mapping =
            project.newMapping(
                "source: %s, target: sales, bulk: true%s"
                    .formatted(source, way.equals("whole") ? "" : ", partitions: " + partitions));
        figures.add(way, project.served(mapping).secondsToLoad(sales), "whole");
        figures.add(
            way + ", the staging alone", staging(warehouse, mapping), "whole, the staging alone");
        checksums.add(warehouse.checksum());
      }
    }
    assertThat(checksums).hasSize(1);
    figures.print();
  }

  private static double staging(Warehouse warehouse, String mapping) {
    return warehouse.number(
            """
            select round(1000 * extract(epoch from max(j.ended_at) - min(j.started_at))) from sluice.job_log j join sluice.run_log r using (run_id)
            where mapping = '%s' and phase in ('stage', 'part', 'gather')"""
                .formatted(mapping))
        / 1000.0;
  }
}
