package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.sql.Lexicon;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mapping's flow, as its load steps see it. Each node is computed into a table of its own, once
 * in a run, with its rows numbered in an order that leaves no ties. What needs no database, such as
 * {@code resume} on rows that are not repeatable, is refused when the mapping is read.
 */
public final class Flows {
  private final Project project;
  private final Mapping mapping;
  private final Parameters parameters;
  private final FlowGraph graph;
  private @Nullable FlowPlan plan;

  /**
   * A node's computed rows.
   *
   * @param query gives the node's {@link #columns}, named {@code c1}, {@code c2}…, and {@code
   *     sl_row}, a bigint from 1 that gives their order
   * @param filesReadOnce what the step is to remember of each file, by path
   * @param unsettled the paths of files that were left out because they are still being written
   * @param notes what to say of the files, and of the rows that lookups missed and joins dropped
   */
  public record Output(
      String query,
      List<Column> columns,
      Map<String, String> filesReadOnce,
      List<String> unsettled,
      List<Note> notes,
      FileGaps gaps) {}

  /**
   * What {@code plan} shows of a node.
   *
   * @param repeatable whether it gives the same rows in the same order on every run
   * @param why the rule that says so, or the node that breaks it
   */
  public record Label(
      String node,
      String kind,
      List<String> inputs,
      boolean repeatable,
      boolean deterministic,
      String why) {}

  /** Chooses among the files that match, in the transaction that computes their node. */
  public interface FileChoice {
    ChosenFiles among(Session session, List<SourceFile> found, Source.File options);
  }

  public Flows(Project project, Mapping mapping, Parameters parameters) {
    this.project = project;
    this.mapping = mapping;
    this.parameters = parameters;
    this.graph = new FlowGraph(mapping.flow());
  }

  /** Every node, inputs first. Needs no database. */
  public static List<Label> labels(Mapping mapping) {
    FlowGraph graph = new FlowGraph(mapping.flow());
    List<Label> labels = new ArrayList<>();
    for (FlowNode node : graph.nodes()) {
      Repeatability label = graph.repeatability(node.name());
      labels.add(
          new Label(
              node.name(),
              node.kind(),
              node.inputs().stream().map(Source.Flow::toString).toList(),
              label.repeatable(),
              label.deterministic(),
              label.why()));
    }
    return labels;
  }

  /**
   * Whether a column of the node's output was, or through a {@code sql} or {@code java} node may
   * have been, used to work out another of its columns.
   */
  public static boolean feeds(Mapping mapping, Source.Flow source, String column, String derived) {
    return Lineage.feeds(new FlowGraph(mapping.flow()), source.node(), column, derived);
  }

  /**
   * A node's columns, from catalogs and headers alone, in a session that cannot write. A wrong
   * mapping is INVALID; a missing or unreadable file is FAILED.
   */
  public List<Column> columns(Session session, Source.Flow source) {
    Map<String, Relation> described = new HashMap<>();
    for (FlowNode node : graph.upTo(source.node())) {
      described.put(
          node.name(),
          naming(
              node,
              SluiceException.Kind.INVALID,
              () -> recipe(session, node, described).describe()));
    }
    requireOrder(session, source);
    return FileGaps.visible(read(source, described), session.dialect().syntax()).columns();
  }

  /**
   * Computes a node and its inputs, unless this run has, in fenced transactions of the attempt.
   * Their tables lie within {@link Scratch#ofRun}, which is dropped when the run ends.
   *
   * @param choice picks the files that a file node reads
   * @param betweenNodes runs after each node's commit
   * @return empty where there is no file to read and the step is to be skipped
   */
  public Optional<Output> compute(
      Attempt attempt,
      RunDefinition run,
      Source.Flow source,
      FileChoice choice,
      Runnable betweenNodes) {
    Map<String, Relation> computed = new HashMap<>();
    Map<String, String> filesReadOnce = new LinkedHashMap<>();
    List<String> unsettled = new ArrayList<>();
    List<Note> notes = new ArrayList<>();
    for (FlowNode node : graph.upTo(source.node())) {
      FlowStore.Computed result =
          attempt.commit(session -> computeOnce(recipe(session, node, computed), run, choice));
      if (result.rows() == null) {
        return Optional.empty();
      }
      computed.put(node.name(), result.rows());
      filesReadOnce.putAll(result.filesReadOnce());
      unsettled.addAll(result.unsettled());
      notes.addAll(result.notes());
      betweenNodes.run();
    }
    Database database = attempt.database();
    Relation rows = FileGaps.visible(read(source, computed), database.dialect().syntax());
    FileGaps gaps = FileGaps.read(database, graph, source.node(), computed);
    return Optional.of(
        new Output(
            "select * from " + rows.as("f"),
            rows.columns(),
            filesReadOnce,
            unsettled,
            notes,
            gaps));
  }

  /**
   * Has a failed step's nodes computed anew when it is tried again, so that it sees what was
   * mended. Those that another step has loaded from stay as they are.
   */
  public static void forget(Session session, Mapping mapping, String runId, LoadStep failed) {
    FlowGraph graph = new FlowGraph(mapping.flow());
    Set<FlowNode> stale = new HashSet<>(nodesOf(graph, failed));
    for (LoadStep other : mapping.loadSteps()) {
      boolean hasRun =
          new StepLog(runId, mapping.name(), other.name())
              .read(session)
              .filter(result -> result.status() != Status.SKIPPED)
              .isPresent();
      if (hasRun && !other.name().equals(failed.name())) {
        nodesOf(graph, other).forEach(stale::remove);
      }
    }
    stale.forEach(node -> new FlowStore(session).forget(runId, node.name()));
  }

  static List<FlowNode> nodesOf(FlowGraph graph, LoadStep step) {
    return step.source() instanceof Source.Flow source ? graph.upTo(source.node()) : List.of();
  }

  private static FlowStore.Computed computeOnce(
      NodeRecipe recipe, RunDefinition run, FileChoice choice) {
    FlowNode node = recipe.scope().node();
    FlowStore store = new FlowStore(recipe.scope().session());
    Optional<FlowStore.Computed> earlier = store.find(run.runId(), node.name());
    if (earlier.isPresent()) {
      return earlier.get();
    }
    FlowStore.Computed result =
        naming(
            node, SluiceException.Kind.FAILED, () -> new NodeComputation(recipe, run).run(choice));
    store.save(run.runId(), node.name(), result);
    return result;
  }

  private NodeRecipe recipe(Session session, FlowNode node, Map<String, Relation> known) {
    if (plan == null) {
      plan = new FlowPlan(session, mapping);
    }
    FlowNode remaining = plan.lookups().inFlow(node);
    List<Relation> inputs =
        node.inputs().stream()
            .map(input -> read(input, known))
            .map(
                rows ->
                    FileGaps.carries(node)
                        ? rows
                        : FileGaps.visible(rows, session.dialect().syntax()))
            .toList();
    OrderedColumns ordered = OrderedColumns.of(session, remaining, inputs, plan, known);
    return new NodeRecipe(
        project,
        mapping,
        new NodeScope(session, parameters, graph, remaining, inputs, plan, ordered));
  }

  private Relation read(Source.Flow source, Map<String, Relation> known) {
    Relation rows = Objects.requireNonNull(known.get(source.node()));
    FlowNode node = Objects.requireNonNull(plan).lookups().inFlow(graph.node(source.node()));
    if (node.operation() instanceof Operation.Route route) {
      List<String> groups = List.copyOf(route.groups().keySet());
      return rows.group(groups.indexOf(source.group()), groups.size());
    }
    return rows;
  }

  /** Refuses to take the last of rows that a {@code sql} node has left in no meaningful order. */
  private void requireOrder(Session session, Source.Flow source) {
    Lexicon lexicon = session.dialect().syntax().lexicon();
    for (LoadStep step : mapping.loadSteps()) {
      boolean needsOrder =
          step.duplicates() == Duplicates.LAST || step.errors().semanticKey() != null;
      if (needsOrder
          && step.source().equals(source)
          && step.orderBy().isEmpty()
          && !graph.hasOrder(source, sql -> QueryNode.orderOf(sql, lexicon))) {
        throw step.origin()
            .invalid(
                "Step '%s': 'duplicates: last' and 'semantic_key' need an order, and the rows of '%s' have none after its 'sql' node. End that node's query with 'order by', or add 'order_by' to the step."
                    .formatted(step.name(), source));
      }
    }
  }

  /** Puts the node's name and line before a fault, and gives a refusal of its SQL this kind. */
  private static <T> T naming(FlowNode node, SluiceException.Kind refusal, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      throw new SluiceException(
          e instanceof DatabaseException ? refusal : e.kind(),
          node.origin() + ": Node '" + node.name() + "': " + e.getMessage(),
          e);
    }
  }
}
