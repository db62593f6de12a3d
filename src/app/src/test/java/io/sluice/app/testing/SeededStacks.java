package io.sluice.app.testing;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.Json;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A project whose mapping {@code m} has the steps {@code s} and {@code t}, with rows put straight
 * into their error stacks, in states that would take many runs to reach.
 */
public final class SeededStacks implements AutoCloseable {
  public static final String RUN = "run-1";

  private final TestDatabase testDatabase;
  private final Shell shell;
  private final Project project;

  public SeededStacks(String product, Path folder) {
    testDatabase =
        switch (product) {
          case "postgresql" -> TestDatabase.postgresql();
          case "mariadb" -> TestDatabase.mariadb();
          default -> TestDatabase.duckdb();
        };
    shell =
        new Shell(folder)
            .write("sluice.yaml", "connections: {dw: %s}".formatted(testDatabase.connectionYaml()))
            .write(
                "mappings/m.yaml",
                """
                steps:
                  - {name: s, source: {file: a.csv}, target: a}
                  - {name: t, source: {file: b.csv}, target: b}
                """);
    project = Project.open(folder);
  }

  /** A row from names and values in turn. */
  public static Map<String, String> row(String... namesAndValues) {
    Map<String, String> row = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      row.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return row;
  }

  public Shell shell() {
    return shell;
  }

  public Project project() {
    return project;
  }

  public Mapping mapping() {
    return project.folder().mapping("m");
  }

  /** Stores a rejected row whose id is also its line, refused by type checks on these columns. */
  public void reject(String step, long id, Map<String, String> values, String... checks) {
    List<Reason> reasons =
        Arrays.stream(checks)
            .map(check -> new Reason("type", check, List.of(check), List.of(check), "bad " + check))
            .toList();
    String table = stack(step);
    write(
        session ->
            session.execute(
                """
                insert into %s (id, arrival, batch, state, run_id, last_run_id, file_path, file_line, row_values,
                  fingerprint, reasons, checks, revision, stored_at, changed_at)
                values (?, ?, 1, 'rejected', ?, ?, 'a.csv', ?, ?, 'print', ?, ?, 1, ?, ?)"""
                    .formatted(table),
                id,
                id,
                RUN,
                RUN,
                id,
                Json.write(values),
                Json.write(reasons),
                Json.write(
                    Arrays.stream(checks)
                        .map(check -> row("kind", "type", "check", check))
                        .toList()),
                LocalDateTime.now(ZoneOffset.UTC),
                LocalDateTime.now(ZoneOffset.UTC)));
  }

  /** Stores rows 1 to {@code rows} in {@code s}. The check {@code rare} refuses one in 10,000. */
  public void rejectMany(int rows) {
    reject("s", 1, row("id", "1", "qty", "two", "note", "the quick brown fox"), "qty");
    String table = stack("s");
    for (long have = 1; have < rows; have *= 2) {
      String copy =
          """
          insert into %1$s (id, arrival, batch, state, run_id, last_run_id, file_path, file_line, row_values,
            fingerprint, reasons, checks, revision, stored_at, changed_at)
          select id + %2$d, id + %2$d, batch, state, run_id, last_run_id, file_path, id + %2$d,
            replace(row_values, concat('"id":"', id, '"'), concat('"id":"', id + %2$d, '"')),
            fingerprint, reasons, checks, revision, stored_at, changed_at
          from %1$s where id + %2$d <= %3$d"""
              .formatted(table, have, rows);
      write(session -> session.execute(copy));
    }
    change(
        "s",
        "checks = replace(checks, 'qty', 'rare'), reasons = replace(reasons, 'qty', 'rare')",
        "id % 10000 = 500");
  }

  /** Changes stored rows, as a run would. */
  public void change(String step, String assignments, String condition) {
    String table = stack(step);
    write(
        session -> {
          session.execute("update %s set %s where %s".formatted(table, assignments, condition));
          ErrorStack.find(session, "m", step).orElseThrow().changed(session);
        });
  }

  public void addRun(String runId, String status) {
    write(
        session -> {
          new RunDefinition(
                  runId,
                  "m",
                  mapping().text(),
                  new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, null))
              .insert(session);
          session.execute(
              "update %s set status = ? where run_id = ?".formatted(work("run_log")),
              status,
              runId);
        });
  }

  public void write(Consumer<Session> work) {
    project.prepared("dw").write(work);
  }

  /** The SQL for a table of the work schema. */
  public String work(String table) {
    return project.database("dw").work(table);
  }

  /** The first column of a query, as text. */
  public List<String> texts(String query) {
    return project.database("dw").read(session -> session.list(query, row -> row.getString(1)));
  }

  /** The SQL for a step's stack, which is made if need be. */
  public String stack(String step) {
    Database database = project.prepared("dw");
    if (texts("select run_id from " + work("run_log")).isEmpty()) {
      addRun(RUN, "warning");
    }
    return database.transaction(session -> ErrorStack.ensure(session, "m", step, "").sql(session));
  }

  @Override
  public void close() {
    project.close();
    testDatabase.close();
  }
}
