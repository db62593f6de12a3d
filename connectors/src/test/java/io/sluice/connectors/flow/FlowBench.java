package io.sluice.connectors.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Database;
import io.sluice.core.flow.Flows;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.sql.ParameterValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Computes flows on a real database, as the stage phase of a step would. */
final class FlowBench implements AutoCloseable {
  final TestDatabase warehouse;
  final TestDatabase other = TestDatabase.duckdb();
  final Map<String, Object> beans = new HashMap<>();
  private final Path folder;
  private final Project project;
  private long jobs;

  FlowBench(TestDatabase warehouse, Path folder) throws IOException {
    this(warehouse, folder, ", mask_secret: " + "k".repeat(32));
  }

  FlowBench(TestDatabase warehouse, Path folder, String moreOfConnection) throws IOException {
    this.warehouse = warehouse;
    this.folder = folder;
    write(
        "sluice.yaml",
        "connections: {dw: %s, other: %s}"
            .formatted(
                warehouse.connectionYaml().replace("}", moreOfConnection + "}"),
                other.connectionYaml()));
    this.project =
        new Project(ProjectFolder.open(folder), name -> Optional.ofNullable(beans.get(name)));
  }

  void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  /** The rows of the node {@code n} in a new run. */
  List<String> rows(String flow) {
    return start(flow).rows("n");
  }

  Run start(String flow) {
    return start(flow, "{name: s, sql: select 1}", RunRequest.Mode.RUN);
  }

  Run start(String flow, String step, RunRequest.Mode mode) {
    String text = "connection: dw\nflow:\n" + flow.indent(2) + "steps: [" + step + "]";
    RunDefinition run =
        new RunDefinition(
            UUID.randomUUID().toString(),
            "m",
            text,
            new RunRequest(
                mode, Map.of("least", new ParameterValue("integer", "2")), null, false, null));
    database().write(run::insert);
    return new Run(run);
  }

  Database database() {
    return project.prepared("dw");
  }

  @Override
  public void close() {
    project.close();
    warehouse.close();
    other.close();
  }

  final class Run {
    final RunDefinition definition;
    private final Flows flows;

    private Run(RunDefinition definition) {
      this.definition = definition;
      this.flows =
          new Flows(
              project, MappingReader.read("m", definition.mappingText()), definition.parameters());
    }

    List<Column> columns(String node) {
      return database().read(session -> flows.columns(session, source(node)));
    }

    Optional<Flows.Output> compute(String node) {
      List<Flows.Output> output = new ArrayList<>();
      new PhaseRunner(database())
          .run(
              new Job(definition.runId(), "s", "stage", ++jobs),
              Boolean.class,
              new Cancellation(),
              attempt -> {
                flows
                    .compute(attempt, definition, source(node), Flows.FileChoice.ALL, () -> {})
                    .ifPresent(output::add);
                return attempt.finish(session -> true);
              },
              (session, message) -> {});
      return output.stream().findFirst();
    }

    /** What the bad rows among a node's say about themselves. */
    List<String> faults(String node) {
      String query = compute(node).orElseThrow().query();
      return database()
          .read(
              session ->
                  session.list(
                      "select sl_fault from (%s) o where sl_fault is not null order by sl_row"
                          .formatted(query),
                      row -> row.getString(1)));
    }

    /** The header, then each row. Also holds the output to what validation described. */
    List<String> rows(String node) {
      List<Column> described = columns(node);
      Flows.Output output = compute(node).orElseThrow();
      // In SQLite a typed null, which stands for rows not yet read, has only an affinity.
      if (!warehouse.isSqlite()) {
        assertThat(outline(output.columns())).isEqualTo(outline(described));
      }
      assertThat(output.columns())
          .map(Column::name)
          .isEqualTo(described.stream().map(Column::name).toList());
      List<String> rows =
          new ArrayList<>(
              List.of(described.stream().map(Column::name).collect(Collectors.joining("|"))));
      Conversions conversions = database().dialect().conversions();
      String texts =
          IntStream.range(0, described.size())
              .mapToObj(
                  index ->
                      conversions.asText("c" + (index + 1), output.columns().get(index).type()))
              .collect(Collectors.joining(", "));
      database()
          .read(
              session ->
                  session.list(
                      "select sl_row, "
                          + texts
                          + " from ("
                          + output.query()
                          + ") o order by sl_row",
                      row -> {
                        assertThat(row.getLong(1)).isEqualTo(rows.size());
                        List<String> values = new ArrayList<>();
                        for (int index = 0; index < described.size(); index++) {
                          values.add(Objects.requireNonNullElse(row.getString(index + 2), "~"));
                        }
                        return rows.add(String.join("|", values));
                      }));
      return rows;
    }
  }

  private static List<String> outline(List<Column> columns) {
    return columns.stream().map(column -> column.name() + " " + column.type().kind()).toList();
  }

  private static Source.Flow source(String node) {
    String[] parts = node.split("\\.", -1);
    return new Source.Flow(parts[0], parts.length > 1 ? parts[1] : null);
  }
}
