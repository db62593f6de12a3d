package io.sluice.workers.faults;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The harness's own view of the database: it sets states up, brings them back, and describes them.
 */
final class Warehouse {
  private static final String EMPTY = "nothing";

  /** What may differ between two runs that did the same. */
  private static final String INCIDENTALS =
      "array['run_id', 'last_run_id', 'started_at', 'ended_at', 'stored_at', 'changed_at']";

  private static final String FOREIGN_KEYS =
      "(select conname, convalidated from pg_constraint where contype = 'f')";

  private static final List<String> COMPARED =
      List.of(
          "sluice.runs",
          "sluice.step_runs",
          "sluice.error_summary",
          "sluice.error_ids",
          "(select mapping, step_name, kind, scope, basis, mark, window_start from sluice.positions)",
          "sluice.watermark_rows",
          "sluice.flow_sequences",
          "sluice.leases",
          "sluice.step_state",
          "sluice.open_runs",
          "(select count(*) as staging_tables from pg_tables where tablename like 'i$%')",
          FOREIGN_KEYS);

  private final Project project;
  private final Database database;

  Warehouse(Project project) {
    this.project = project;
    this.database = project.database("dw");
    execute(Scenario.TABLES);
    save(EMPTY);
  }

  /** Empties everything, and writes the mapping and its first extract. */
  void firstDay(Scenario scenario) throws IOException {
    restore(EMPTY);
    Files.writeString(
        project.folder().path().resolve("mappings/" + scenario.mapping() + ".yaml"),
        scenario.yaml());
    deliver(1);
  }

  /** Adds the day's parent, and gives its extract to both the file and the source table. */
  void deliver(int day) throws IOException {
    List<String> lines = Scenario.extract(day);
    Files.writeString(
        project.folder().path().resolve("data/day.csv"),
        Scenario.HEADER + "\n" + String.join("\n", lines) + "\n");
    execute("insert into store values (%d)".formatted(day));
    execute(
        lines.stream()
            .map(line -> "('" + line.replace(",", "', '") + "')")
            .collect(Collectors.joining(", ", "insert into src values ", "")));
  }

  /** Copies every table, Sluice's own included, to a schema of this name. */
  void save(String name) {
    execute(
        "create schema %s;".formatted(name)
            + tables("public", "sluice").stream()
                .map(table -> "create table %s.%s as table %s".formatted(name, bare(table), table))
                .collect(Collectors.joining(";")));
  }

  void restore(String name) {
    List<String> saved = tables(name);
    List<String> statements =
        new ArrayList<>(List.of("set local session_replication_role = replica"));
    for (String table : tables("public", "sluice")) {
      statements.add("delete from " + table);
      if (saved.contains(name + "." + bare(table))) {
        statements.add("insert into %s table %s.%s".formatted(table, name, bare(table)));
      }
    }
    execute(String.join(";", statements));
  }

  /**
   * Every row of the targets, the error stacks and the audit trail, and whatever was left behind.
   */
  List<String> describe() {
    return describe(
        Stream.of(
                tables("public").stream(),
                tables("sluice").stream().filter(table -> table.contains("e$_")),
                COMPARED.stream())
            .flatMap(Function.identity())
            .toList());
  }

  List<String> foreignKeys() {
    return describe(List.of(FOREIGN_KEYS));
  }

  /** Reads through an outage of the database. */
  <T> T read(Function<Session, T> work) {
    return Wait.get("the database answers", () -> Optional.of(database.read(work)));
  }

  private List<String> describe(List<String> relations) {
    String query =
        relations.stream()
            .map(
                relation ->
                    "select '%s ' || (to_jsonb(t) - %s)::text from %s t"
                        .formatted(
                            relation.startsWith("(") ? "catalog" : relation, INCIDENTALS, relation))
            .collect(Collectors.joining(" union all ", "", " order by 1"));
    return read(session -> session.list(query, row -> row.getString(1)));
  }

  /** Not the token by which the engine knows the project: that outlasts every state. */
  private List<String> tables(String... schemas) {
    return read(
        session ->
            session.list(
                "select schemaname || '.' || quote_ident(tablename) from pg_tables where schemaname = any (?) and tablename <> 'project_tokens'",
                row -> row.getString(1),
                (Object) schemas));
  }

  private static String bare(String table) {
    return table.substring(table.indexOf('.') + 1);
  }

  private void execute(String script) {
    Wait.get(
        "the database answers",
        () -> Optional.of(database.transaction(session -> session.execute(script))));
  }
}
