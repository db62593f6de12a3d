package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
  private @Nullable Flow flow;

  /**
   * A node's computed rows.
   *
   * @param query gives the node's {@link #columns}, named {@code c1}, {@code c2}…; {@code sl_row},
   *     which gives their order; and {@code sl_file}, {@code sl_line}, {@code sl_gaps} and {@code
   *     sl_fault}, which is the text of a {@link BadRow}
   * @param isBare whether the last four are null in all rows
   * @param sources the columns of the source nodes that it rests on
   * @param filesReadOnce what the step is to remember of each file, by path
   * @param unsettled the paths of files that were left out because they are still being written
   * @param notes what to say of the files, and of the rows that lookups missed and joins dropped
   */
  public record Output(
      String query,
      List<Column> columns,
      boolean isBare,
      boolean hasBadRows,
      Map<String, List<Column>> sources,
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

  /** Chooses the files of a source of text, in the transaction that computes its node. */
  public interface FileChoice {

    /** All that have settled. A source that a plugin brings cannot be read this way. */
    FileChoice ALL =
        (session, source, found) -> ChosenFiles.among(found, source.text().orElseThrow());

    /** Chooses among those that match, or fetches the rows of a source that has none. */
    ChosenFiles among(Session session, Source source, List<SourceFile> found);
  }

  public Flows(Project project, Mapping mapping, Parameters parameters) {
    this.project = project;
    this.mapping = mapping;
    this.parameters = parameters;
    this.graph = mapping.graph();
  }

  /** Every node, inputs first. Needs no database. */
  public static List<Label> labels(Mapping mapping) {
    FlowGraph graph = mapping.graph();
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
    return Lineage.feeds(mapping.graph(), source.node(), column, derived);
  }

  /** Whether a node may reject rows with this kind of reason, which is then its own key. */
  public static boolean isKindOfFault(String kind) {
    return kind.equals(Fault.STRANDED.kind())
        || new Nodes().all().stream().anyMatch(node -> node.key().equals(kind));
  }

  /**
   * The bare names of the columns that feed one of a node's, by the source nodes that may have
   * them.
   */
  public Map<String, Set<String>> origins(Source.Flow source, String column) {
    return Lineage.origins(graph, source.node(), column);
  }

  /** Whether a node on the way to this one works a column of that name out. */
  public boolean makes(Source.Flow source, String column) {
    return graph.upTo(source.node()).stream()
        .map(Node::of)
        .anyMatch(node -> node.isOpaque() || Lineage.isAmong(node.made().keySet(), column));
  }

  /** The faults for which the rows that reach a step from a node may have been rejected. */
  public static List<Fault> faults(Mapping mapping, Source.Flow source, Lexicon lexicon) {
    return Fault.upTo(mapping.graph(), source.node(), lexicon);
  }

  /**
   * A node's columns, from catalogs and headers alone, in a session that cannot write. A wrong
   * mapping is INVALID; a missing or unreadable file is FAILED.
   */
  public List<Column> columns(Session session, Source.Flow source) {
    Map<String, Relation> described = new HashMap<>();
    for (FlowNode node : graph.upTo(source.node())) {
      described.put(node.name(), flow(session).describe(session, node, described));
    }

    Relation rows = flow(session).read(source, described);
    StepNeeds needs = new StepNeeds(mapping, source, session.dialect().syntax().lexicon());
    needs.requireOrder(graph);
    needs.requireFile(rows);
    return rows.columns();
  }

  /** The columns of those of a node's sources that can be read now, by their nodes. */
  public Map<String, List<Column>> readableSources(Database database, Source.Flow source) {
    Map<String, List<Column>> columns = new HashMap<>();
    for (FlowNode node : graph.upTo(source.node())) {
      try {
        if (node.inputs().isEmpty()) {
          columns.put(
              node.name(),
              database.read(session -> flow(session).describe(session, node, Map.of())).columns());
        }
      } catch (SluiceException unreadable) {
        // A replay reads no source, so it must not need one.
      }
    }
    return columns;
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
    Database database = attempt.database();
    NodeRunner runner = new NodeRunner(database.read(this::flow), attempt, run, choice);
    Map<String, Relation> computed = new HashMap<>();
    Map<String, List<Column>> sources = new HashMap<>();
    Map<String, String> filesReadOnce = new LinkedHashMap<>();
    List<String> unsettled = new ArrayList<>();
    List<Note> notes = new ArrayList<>();
    for (FlowNode node : graph.upTo(source.node())) {
      FlowStore.Computed result = runner.shared(node, computed);
      if (result.rows() == null) {
        return Optional.empty();
      }
      computed.put(node.name(), result.rows());
      if (node.inputs().isEmpty()) {
        sources.put(node.name(), result.rows().columns());
      }
      filesReadOnce.putAll(result.filesReadOnce());
      unsettled.addAll(result.unsettled());
      notes.addAll(result.notes());
      betweenNodes.run();
    }
    Relation rows = runner.flow().read(source, computed);
    new StepNeeds(mapping, source, database.dialect().syntax().lexicon()).requireFile(rows);
    return Optional.of(
        new Output(
            query(rows, database.dialect()),
            rows.columns(),
            rows.tags().isEmpty(),
            rows.has(Tag.FAULT),
            sources,
            filesReadOnce,
            unsettled,
            notes,
            FileGaps.read(database, graph, source.node(), computed)));
  }

  /**
   * Prepares to take stored rows back in, on their way to a step.
   *
   * @param sources the columns of the source nodes, which are then not read
   * @param tables where it works; the caller drops them
   */
  public Reentry reentry(
      Attempt attempt,
      RunDefinition run,
      Source.Flow source,
      Map<String, List<Column>> sources,
      Scratch tables) {
    NodeRunner runner =
        new NodeRunner(attempt.database().read(this::flow), attempt, run, FileChoice.ALL);
    return new Reentry(runner, source, sources, tables);
  }

  /**
   * Has a failed step's nodes computed anew when it is tried again, so that it sees what was
   * mended. Those that another step has loaded from stay as they are.
   */
  public static void forget(Session session, Mapping mapping, String runId, LoadStep failed) {
    Set<FlowNode> stale = new HashSet<>(mapping.nodesOf(failed));
    // A step beside this one has then either begun, or finds the nodes only once they are gone.
    mapping.nodesOf(failed).forEach(node -> new FlowStore(session).lock(runId, node.name()));
    for (LoadStep other : mapping.loadSteps()) {
      boolean hasRun =
          new StepLog(runId, mapping.name(), other.name())
              .read(session)
              .filter(result -> result.status() != Status.SKIPPED)
              .isPresent();
      if (hasRun && !other.name().equals(failed.name())) {
        mapping.nodesOf(other).forEach(stale::remove);
      }
    }
    stale.forEach(node -> new FlowStore(session).forget(runId, node.name()));
  }

  private Flow flow(Session session) {
    if (flow == null) {
      flow = new Flow(project, mapping, parameters, graph, new FlowPlan(session, mapping));
    }
    return flow;
  }

  /** A bad row that has come by several ways counts once; the longest text has a termination. */
  private static String query(Relation rows, Dialect dialect) {
    Selections all = rows.fields("f").selections();
    Stream.of(Tag.FILE, Tag.LINE, Tag.GAPS, Tag.FAULT)
        .forEach(tag -> all.tag(tag, rows.tag(tag, "f", dialect.conversions())));
    if (!rows.has(Tag.FAULT)) {
      return all.at("f.sl_row", rows.as("f")).query();
    }
    String id = "substr(%s, 1, 200)".formatted(BadRow.ID.from("b.sl_fault", dialect.syntax()));
    String from =
        """
        %s left join (select sl_copy from (
          select b.sl_row as sl_copy, row_number() over (partition by %s order by char_length(b.sl_fault) desc, b.sl_row) as sl_nth
          from %s where b.sl_fault is not null) c where sl_nth > 1) c on c.sl_copy = f.sl_row
        where c.sl_copy is null"""
            .formatted(rows.as("f"), id, rows.as("b"));
    return all.at("f.sl_row", from).query();
  }
}
