package io.sluice.core.lineage;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Outbox;
import io.sluice.core.lineage.StepLineage.Field;
import io.sluice.core.mapping.Destination;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.ProjectSettings;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.project.Project;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.ServiceSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a planned step's columns back to its sources and lookups. */
public final class LineageTracing {
  private final Session session;
  private final Execution execution;
  private final LoadStep step;
  private final Project project;
  private final FlowGraph graph;
  private final Flows flows;
  private final Map<String, List<Column>> columnsByNode;

  private LineageTracing(Session session, Execution execution) {
    this.session = session;
    this.execution = execution;
    this.step = execution.step();
    this.project = execution.project();
    this.graph = new FlowGraph(execution.mapping().flow());
    this.flows = new Flows(project, execution.mapping(), execution.run().parameters());
    this.columnsByNode =
        step.source() instanceof Source.Flow flow
            ? flows.readableSources(session.database(), flow)
            : Map.of();
  }

  /** Keeps the step's lineage for the event at the run's end, if there is to be one. */
  public static void record(Session session, Execution execution, LoadPlan plan) {
    String runId = execution.run().runId();
    if (session.database().subscribers().contains(Destination.LINEAGE)
        && !execution.run().request().mode().isDry()) {
      StepLineage lineage = new LineageTracing(session, execution).trace(plan);
      new Outbox(session)
          .keep(
              Digests.shortHash(runId + "\n" + lineage.step(), 32),
              Destination.LINEAGE,
              StepLineage.KIND,
              runId,
              Json.write(lineage));
    }
  }

  private StepLineage trace(LoadPlan plan) {
    Map<String, List<Field>> columns = new LinkedHashMap<>();
    for (MappedColumn column : plan.transform().filled()) {
      Stream<Field> inputs =
          column.inputs().stream().map(plan.input().names()::get).flatMap(this::origins);
      columns.put(
          column.name(),
          Stream.concat(inputs, column.looksUp() ? lookedUp(column.from()) : Stream.empty())
              .distinct()
              .toList());
    }
    Stream<Dataset> sources =
        step.source().isFlow()
            ? graph.behind(step.source()).stream()
                .flatMap(
                    node -> FlowGraph.sourceOf(node).map(source -> dataset(source, node.name())))
            : Stream.of(dataset(step.source(), step.name()));
    FileTarget file = step.file();
    return new StepLineage(
        step.name(),
        Stream.concat(
                sources, step.lookups().values().stream().map(lookup -> table(lookup.table())))
            .distinct()
            .toList(),
        file == null ? table(step.target()) : file(file.connection(), file.path()),
        columns);
  }

  private Stream<Field> origins(String input) {
    if (!(step.source() instanceof Source.Flow flow)) {
      return Stream.of(field(dataset(step.source(), step.name()), input));
    }
    return flows.origins(flow, input).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .flatMap(
            node ->
                FlowGraph.sourceOf(graph.node(node.getKey()))
                    .flatMap(
                        source ->
                            columnsByNode.getOrDefault(node.getKey(), List.of()).stream()
                                .filter(
                                    column ->
                                        node.getValue().contains(InputNames.bare(column.name())))
                                .map(
                                    column ->
                                        field(dataset(source, node.getKey()), column.name()))));
  }

  /** The columns that an expression names as {@code lookup.column}. */
  private Stream<Field> lookedUp(String expression) {
    List<Token> tokens = SqlText.of(expression, session.dialect().syntax().lexicon()).significant();
    return IntStream.range(2, tokens.size())
        .filter(i -> tokens.get(i - 1).is(".") && tokens.get(i).isName())
        .boxed()
        .flatMap(
            i ->
                step.lookups().entrySet().stream()
                    .filter(lookup -> lookup.getKey().equalsIgnoreCase(tokens.get(i - 2).name()))
                    .map(lookup -> field(table(lookup.getValue().table()), tokens.get(i).name())));
  }

  /** A query, or a plugin's source, goes by the step or node that has it. */
  private Dataset dataset(Source source, String owner) {
    if (source instanceof Source.File file) {
      return file(file.connection(), file.path());
    }
    String connection = Objects.requireNonNullElse(source.connection(), session.database().name());
    return source
        .tableName()
        .map(
            name ->
                connection.equals(session.database().name())
                    ? table(name)
                    : within(connection, name))
        .orElseGet(() -> within(connection, execution.mapping().name() + "." + owner));
  }

  private Dataset table(String written) {
    String name =
        session
            .dialect()
            .catalog()
            .find(session, written)
            .map(table -> table.name().schema() + "." + table.name().name())
            .orElse(written);
    return within(session.database().name(), name);
  }

  private Dataset file(@Nullable String connection, String path) {
    return connection == null
        ? new Dataset(
            "file",
            path.startsWith("/")
                ? path
                : project.folder().path().toAbsolutePath().normalize() + "/" + path)
        : within(connection, path);
  }

  private Dataset within(String connection, String name) {
    ProjectSettings settings = project.folder().settings();
    ServiceSettings service = settings.services().get(connection);
    return Dataset.within(
        connection,
        service != null ? service.url() : settings.connection(connection, step.origin()).url(),
        name);
  }

  private static Field field(Dataset dataset, String column) {
    return new Field(dataset.namespace(), dataset.name(), column);
  }
}
