package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same amount of data in many files, and in many columns. */
final class ShapesBenchmark {
  private static final int ROWS = 10_000;
  private static final int VALUES = 300_000;
  private static final List<String> TYPES =
      List.of("integer", "decimal(12,2)", "date", "varchar(20)");

  private final Warehouse warehouse;
  private final Project project;

  private ShapesBenchmark(Warehouse warehouse, Project project) {
    this.warehouse = warehouse;
    this.project = project;
  }

  static void run() {
    try (Warehouse warehouse = PostgresWarehouse.start();
        Project project = new Project(warehouse)) {
      ShapesBenchmark benchmark = new ShapesBenchmark(warehouse, project);
      benchmark.files();
      benchmark.columns();
    }
  }

  private void files() {
    Figures figures = new Figures("%d rows under once, seconds".formatted(ROWS));
    Sales sales = new Sales(1, ROWS, Fate::ofArrival);
    Sales next = Sales.clean(ROWS + 1, 10);
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++) {
      for (int files : List.of(1, 1000)) {
        String name = "in-%d-%d-".formatted(round, files);
        sales.writeApart(files, file -> project.file(name + "%04d.csv".formatted(file)));
        warehouse.emptyTarget(Warehouse.TARGET);
        String mapping =
            project.newMapping(
                "source: {file: '%s*.csv', once: true}, target: sales".formatted(name));
        figures.add("files: " + files, project.served(mapping).secondsToLoad(sales), "files: 1");
        next.write(project.file(name + "next.csv"));
        figures.add(
            "one more file, after " + files,
            project.served(mapping).secondsToLoad(next),
            "one more file, after 1");
      }
    }
    figures.print();
  }

  private void columns() {
    Figures figures = new Figures("Wide rows by incremental_update, seconds");
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++) {
      for (int columns : List.of(10, 300)) {
        figures.add("100 rows, columns: " + columns, load(columns, 100), "100 rows, columns: 10");
        figures.add(
            "%d values, columns: %d".formatted(VALUES, columns),
            load(columns, VALUES / columns),
            VALUES + " values, columns: 10");
      }
    }
    figures.print();
  }

  /** Every 50th row has a word in its first column after the key. */
  private double load(int columns, int rows) {
    warehouse.database.execute(
        "drop table if exists wide; create table wide (id integer primary key, %s)"
            .formatted(
                joined(columns, column -> "c%d %s".formatted(column, TYPES.get(column % 4)))));
    write(
        project.file("wide.csv"),
        IntStream.range(0, rows)
            .mapToObj(row -> row + "," + joined(columns, column -> value(row, column)))
            .collect(
                Collectors.joining(
                    "\n", "id," + joined(columns, column -> "c" + column) + "\n", "\n")));
    double seconds =
        project
            .served(
                project.newMapping(
                    "source: {file: wide.csv}, target: wide, strategy: incremental_update"))
            .seconds();
    assertThat(warehouse.number("select count(*) from wide")).isEqualTo(rows - rows / 50);
    return seconds;
  }

  private static String value(int row, int column) {
    return switch (column % 4) {
      case 0 -> Integer.toString(row + column);
      case 1 -> column == 1 && row % 50 == 0 ? "some" : row + ".25";
      case 2 -> "2024-03-" + (10 + row % 20);
      default -> "text " + row;
    };
  }

  private static String joined(int columns, IntFunction<String> each) {
    return IntStream.range(1, columns).mapToObj(each).collect(Collectors.joining(","));
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
