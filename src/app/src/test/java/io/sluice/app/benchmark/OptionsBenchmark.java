package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.IntStream;

/**
 * Nights of overlapping extracts under each option, and the same with ten times the rows. A
 * statement that compares each row with each shows here, as no single load into an empty table
 * does.
 */
final class OptionsBenchmark {
  private static final String UPDATE = "strategy: incremental_update, ";
  private static final String HISTORY =
      "strategy: history, key: [id], history: {at: ':day', from: valid_from, to: valid_to}";
  private static final String FULL = "delete_missing: true, max_delete: 100%";
  private static final String SALES =
      "id bigint primary key, product_id integer not null, customer_id integer not null, qty integer check (qty > 0), amount decimal(12,2)";
  private static final String VERSIONS =
      SALES.replace("primary key", "not null")
          + ", valid_from date not null, valid_to date, unique (id, valid_from)";

  /** The last comes late. */
  private static final List<String> DAYS =
      List.of("2026-01-01", "2026-01-05", "2026-01-07", "2026-01-03");

  /** Its name is also that of its mapping and its target. */
  private record Option(String name, String columns, String step) {}

  private static final List<Option> OPTIONS =
      List.of(
          new Option("recycle", SALES, UPDATE + "errors: {recycle: true}"),
          new Option("units", SALES, UPDATE + "errors: {unit: [customer_id], recycle: true}"),
          new Option("full_extract", SALES, UPDATE + FULL),
          new Option("deletes", SALES, UPDATE + "delete_when: qty = 3"),
          new Option(
              "lookback",
              SALES.replace("primary key", "not null"),
              "watermark: {column: id, lookback: 1000000000}, errors: {recycle: true}"),
          new Option(
              "members",
              SALES,
              UPDATE
                  + "lookups: {buyer: {table: customer, match: {id: customer_id}, insert_missing: {city: \"'unknown'\"}}}"),
          new Option("history_feed", VERSIONS, HISTORY),
          new Option("history_extract", VERSIONS, HISTORY + ", " + FULL),
          new Option(
              "as_of",
              SALES,
              UPDATE
                  + "lookups: {earlier: {table: history_feed, match: {id: id}, as_of: {at: sold_on, from: valid_from, to: valid_to}, required: false}}"));

  private OptionsBenchmark() {}

  static void run() {
    int few = Settings.ROWS / 100;
    for (String product : Settings.list("databases", "postgresql,duckdb,mariadb")) {
      Figures figures = new Figures("three nights and an undo on %s, seconds".formatted(product));
      measure(product, few, (option, seconds) -> figures.add(option + ", " + few, seconds));
      measure(
          product,
          few * 10,
          (option, seconds) -> figures.add(option + ", " + few * 10, seconds, option + ", " + few));
      figures.print();
    }
  }

  private static void measure(String product, int rows, ObjDoubleConsumer<String> times) {
    // The first night is small, so that statistics which nothing renews are far out.
    List<Sales> nights =
        List.of(
            new Sales(1, 400, Fate::ofArrival),
            new Sales(1, rows, Fate::ofArrival),
            new Sales(1 + rows / 2, rows, Fate::ofRevision),
            new Sales(1 + rows / 4, rows, Fate::ofArrival));
    try (Warehouse warehouse = Warehouse.start(product);
        Project project = new Project(warehouse)) {
      prepare(warehouse, project, nights);
      project.stillServed(Project.ONE_ROW);
      for (Option option : OPTIONS) {
        List<Project.Timed> runs =
            IntStream.range(0, nights.size())
                .mapToObj(night -> load(project, option, night, nights.get(night)))
                .toList();
        Project.Timed undo =
            project.command("undo", runs.get(runs.size() - 1).json().path("run").asText());
        times.accept(
            option.name(),
            runs.stream().skip(1).mapToDouble(Project.Timed::seconds).sum() + undo.seconds());
      }
    }
  }

  private static void prepare(Warehouse warehouse, Project project, List<Sales> nights) {
    warehouse.source("arrivals", nights.get(1).write(project.file("sales.csv")));
    warehouse.database.execute("create table customer (id integer primary key, city varchar(20))");
    for (int night = 0; night < nights.size(); night++) {
      warehouse.source("night_" + night, nights.get(night).write(project.file("sales.csv")));
      project.mapping(
          "night_" + night,
          List.of(
              "sql: delete from arrivals",
              "sql: insert into arrivals select * from night_" + night));
    }
    for (Option option : OPTIONS) {
      warehouse.database.execute("create table %s (%s)".formatted(option.name(), option.columns()));
      project.mapping(
          option.name(),
          List.of(
              "source: {table: arrivals}, target: %s, %s".formatted(option.name(), option.step())),
          "undo: 1d",
          "params: {day: {type: date}}");
    }
  }

  private static Project.Timed load(Project project, Option option, int night, Sales sales) {
    project.command("run", "night_" + night);
    Project.Timed run = project.command("run", option.name(), "--param", "day=" + DAYS.get(night));
    // A watermark does not count the rows that it meets again.
    assertThat(run.json().path("steps").path(0).path("read").asLong())
        .as("read in %s", run.json())
        .isBetween(1L, sales.rows());
    return run;
  }
}
