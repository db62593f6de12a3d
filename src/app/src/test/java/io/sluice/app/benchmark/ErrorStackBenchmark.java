package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.console.Api;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** A steward's work on a load that was rejected whole, through the console's API and by command. */
final class ErrorStackBenchmark {
  private static final int ROWS = Settings.ROWS;
  private static final int RARE = 10_000;
  private static final int PAGE = 50;
  private static final List<Fate> COMMON = List.of(Fate.NO_CUSTOMER, Fate.NO_QUANTITY);

  private final Project project;
  private final Figures figures;
  private final String mapping;
  private final String errors;

  private ErrorStackBenchmark(String product, Project project) {
    this.project = project;
    this.figures = new Figures("%s, %d open rows, seconds".formatted(product, ROWS));
    this.mapping = project.newMapping("source: {file: sales.csv}, target: sales");
    this.errors = "/api/mappings/" + mapping + "/errors";
  }

  static void run() {
    for (String product : Settings.list("databases", "postgresql,duckdb,mariadb")) {
      try (Warehouse warehouse = Warehouse.start(product);
          Project project = new Project(warehouse)) {
        warehouse.emptyTarget(Warehouse.TARGET);
        ErrorStackBenchmark benchmark = new ErrorStackBenchmark(product, project);
        String run = benchmark.reject();
        if (product.equals("postgresql")) {
          // Autovacuum would otherwise take a core from some of the requests.
          warehouse.database.execute("vacuum analyze");
        }
        Api api = project.console();
        benchmark.filters(api, run);
        benchmark.edits(api);
        benchmark.sheets();
        benchmark.figures.print();
      }
    }
  }

  private String reject() {
    Sales sales =
        new Sales(
            1,
            ROWS,
            number -> number % RARE == 0 ? Fate.UNREADABLE : COMMON.get((int) (number % 2)));
    sales.write(project.file("sales.csv"));
    Project.Timed run = project.served(mapping);
    run.secondsToLoad(sales);
    return run.json().get("run").asText();
  }

  private void filters(Api api, String run) {
    filter(api, "no filter", "", ROWS);
    filter(api, "a run", "run=" + run, ROWS);
    filter(api, "a common reason", "kind=check", ROWS / 2);
    filter(api, "a rare reason", "kind=type&check=qty", ROWS / RARE);
    filter(api, "a common value", "where=qty%3D0", ROWS / 2);
    filter(api, "one row's value", "where=id%3D777", 1);
    filter(api, "another column's value", "where=note%3Dshop", 0);
    filter(api, "a null that no row has", "where=channel%3D", 0);
    filter(api, "a value outside ASCII", "where=note%3D%E8%8C%B6", 0);
    filter(api, "a state that no row has", "state=held", 0);
  }

  /** A page of the rows, and the count that a bulk edit asks for. */
  private void filter(Api api, String name, String query, int rows) {
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++) {
      time(
          name,
          () ->
              assertThat(api.get(errors + "?" + query).json().get("rows"))
                  .hasSize(Math.min(rows, PAGE)));
      time(
          name + ", counted",
          () ->
              assertThat(api.get(errors + "/count?" + query).json().get("rows").asInt())
                  .isEqualTo(rows));
    }
  }

  private void edits(Api api) {
    JsonNode rows = api.get(errors).json().get("rows");
    for (int round = 0; round < Settings.SHORT_ROUNDS; round++) {
      String fix =
          "{'rows': {'%s': 1}, 'values': {'note': 'seen'}}"
              .formatted(rows.get(round).get("id").asText());
      time(
          "saving a cell",
          () -> assertThat(api.post(errors + "/fix", fix).status()).isEqualTo(200));
      time(
          "the counts by reason, after that",
          () ->
              assertThat(api.get(errors + "/summary").json().get("open").asInt()).isEqualTo(ROWS));
    }
  }

  private void sheets() {
    for (int round = 0; round < Settings.ROUNDS; round++) {
      for (String file : List.of("errors.csv", "errors.xlsx")) {
        Project.Timed export = project.command("errors", "export", mapping, file, "--force");
        assertThat(export.json().get("rows").asInt()).isEqualTo(ROWS);
        figures.add("export as " + file, export.seconds());
      }
    }
    if (Boolean.getBoolean("import")) {
      importEdited();
    }
  }

  private void importEdited() {
    try (Stream<String> lines = Files.lines(project.file("errors.csv"));
        PrintWriter edited = new PrintWriter(Files.newBufferedWriter(project.file("edited.csv")))) {
      lines.forEach(
          line -> edited.println(line.replaceFirst(",(shop|online|market|wholesale),", ",post,")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Project.Timed imported = project.command("errors", "import", mapping, "edited.csv");
    assertThat(imported.json().get("fixed").asInt()).isEqualTo(ROWS);
    figures.add("import, with every row changed", imported.seconds());
  }

  private void time(String name, Runnable work) {
    figures.add(name, Figures.seconds(work));
  }
}
