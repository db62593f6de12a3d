package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Source;
import io.sluice.core.rows.StoredTexts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes stored rows back in at the nodes that rejected them, and through the nodes after those, for
 * one step. Each gives the rows that come out, or else one {@link BadRow}: a row that is rejected
 * again stays whole and where it left, whatever it had become meanwhile.
 */
public final class Reentry {

  private static final String RESULTS = "results";

  private final NodeRunner runner;
  private final Source.Flow output;
  private final Map<String, List<Column>> sources;
  private final Scratch tables;
  private final Dialect dialect;
  private @Nullable Relation results;

  private int scratches;

  Reentry(
      NodeRunner runner, Source.Flow output, Map<String, List<Column>> sources, Scratch tables) {
    this.runner = runner;
    this.output = output;
    this.sources = sources;
    this.tables = tables;
    this.dialect = runner.attempt().database().dialect();
  }

  /**
   * Passes rows through the nodes, and adds what comes out to the {@link #results}.
   *
   * @param query gives the rows, with a number {@code sl_entry} for each, and the error stack's
   *     columns
   * @param parameters the values that they were read with
   */
  public void pass(String query, Parameters parameters) {
    // A copy has statistics, and stays as it is while stewards edit the stack.
    String waiting =
        runner
            .attempt()
            .commit(
                session -> {
                  NodeRun run = runner.start(session, scratch());
                  run.fill("waiting", query, Durability.LOGGED);
                  return run.table("waiting");
                });
    NodeRunner nodes = runner.with(parameters);
    Map<String, Relation> described = database().read(session -> describe(session, nodes.flow()));
    if (results == null) {
      List<Column> columns = nodes.flow().read(output, described).columns();
      results = runner.attempt().commit(session -> createResults(session, columns));
    }
    String entries = "select distinct node from %s w order by node".formatted(waiting);
    for (String entry :
        database().read(session -> session.list(entries, row -> row.getString(1)))) {
      String rows = "(select * from %s w where node = %s) w".formatted(waiting, text(entry));
      String fate;
      try {
        collect(through(new Way(nodes, described), entry, rows));
        fate = BadRow.DROPPED.of("");
      } catch (SluiceException e) {
        if (e.kind() != SluiceException.Kind.FAILED && e.kind() != SluiceException.Kind.INVALID) {
          throw e;
        }
        fate = Fault.STRANDED.with(String.valueOf(e.getMessage()));
      }
      write(
          "(sl_entry, sl_row, sl_fault) select w.sl_entry, 0, %s from %s left join %s r on r.sl_entry = w.sl_entry where r.sl_entry is null"
              .formatted(text(fate), rows, results()));
    }
  }

  /**
   * The table of what has come out, at least a row for each {@code sl_entry}: {@code sl_row} for
   * their order, {@code sl_fault}, {@code sl_gaps}, and the columns as canonical text.
   */
  public String results() {
    return Objects.requireNonNull(results).from();
  }

  /** The SQL of the {@link #results}' columns, by name. */
  public Map<String, String> texts(String alias) {
    return Objects.requireNonNull(results).fields(alias).all().stream()
        .collect(Collectors.toMap(Field::name, Field::sql));
  }

  /** A row of the {@link #results} as the error stack stores it. */
  public String json(String alias) {
    return Objects.requireNonNull(results).json(alias, dialect);
  }

  /** The nodes without rows, and the real rows of those that joins have needed. */
  private record Way(
      NodeRunner nodes, Map<String, Relation> described, Map<String, Relation> real) {
    Way(NodeRunner nodes, Map<String, Relation> described) {
      this(nodes, described, new HashMap<>());
    }
  }

  private Relation through(Way way, String entry, String rows) {
    Flow flow = way.nodes().flow();
    Map<String, Relation> reached = new HashMap<>();
    for (FlowNode node : flow.graph().upTo(output.node())) {
      List<Relation> inputs;
      if (node.name().equals(entry) && node.inputs().size() < 2) {
        inputs = List.of(enter(way, node, rows));
      } else if (node.inputs().stream().anyMatch(input -> reached.containsKey(input.node()))) {
        inputs =
            node.inputs().stream()
                .map(
                    input ->
                        reached.containsKey(input.node())
                            ? flow.read(input, reached)
                            : beside(way, node, input))
                .toList();
      } else {
        continue;
      }
      reached.put(
          node.name(), node.inputs().isEmpty() ? inputs.get(0) : compute(way, node, inputs));
    }
    if (!reached.containsKey(output.node())) {
      throw SluiceException.failed(
          "It left the flow at the node '%s', which no longer leads to this step. Give the node that name again, or discard the row"
              .formatted(entry));
    }
    return flow.read(output, reached);
  }

  private Relation enter(Way way, FlowNode node, String rows) {
    Flow flow = way.nodes().flow();
    Relation like =
        node.inputs().isEmpty()
            ? Objects.requireNonNull(way.described().get(node.name()))
            : flow.read(node.inputs().get(0), way.described());
    List<Tag> tags = new ArrayList<>(List.of(Tag.GAPS, Tag.ENTRY));
    if (like.has(Tag.FILE)) {
      tags.add(Tag.FILE);
    }
    List<String> names = like.columns().stream().map(Column::name).toList();
    String query =
        "select sl_entry, null, null, null, file_line, file_path, spellings, malformed, null, row_values from %s order by sl_entry"
            .formatted(rows);
    Scratch scratch = scratch();
    return runner
        .attempt()
        .commit(
            session -> {
              NodeRun run = runner.start(session, scratch);
              NodeScope scope = flow.scope(session, node, way.described(), run);
              Intake intake = Node.of(node).intake(scope, like.columns(), tags);
              String sealed = rows + " where row_values like " + text("%\"" + Seal.PREFIX + "%");
              Seal seal = session.exists(sealed) ? new Seal(scope) : null;
              StoredTexts texts = new StoredTexts(names, intake.readings(), /* converts= */ true);
              return intake.load(
                  Durability.LOGGED,
                  sink ->
                      run.stream(
                          query,
                          all ->
                              all.forEachOrdered(
                                  row ->
                                      sink.accept(
                                          texts.at(row, values(row, seal)),
                                          Long.parseLong(row.get(SystemColumn.ROW.position()))))));
            });
  }

  private static Map<String, @Nullable String> values(
      List<@Nullable String> row, @Nullable Seal seal) {
    Map<String, @Nullable String> values =
        Json.readRow(Objects.requireNonNull(row.get(StoredTexts.VALUES)));
    if (seal != null) {
      values.replaceAll((column, value) -> seal.open(value));
    }
    return values;
  }

  /**
   * An input that the rows do not come by. A join needs it as it is now, and a union not at all.
   */
  private Relation beside(Way way, FlowNode reader, Source.Flow input) {
    Flow flow = way.nodes().flow();
    if (Node.of(reader).takesBadRows()) {
      return flow.read(input, way.described());
    }
    for (FlowNode node : flow.graph().upTo(input.node())) {
      if (!way.real().containsKey(node.name())) {
        Optional<Relation> ofRun =
            way.nodes().equals(runner)
                ? runner
                    .attempt()
                    .commit(
                        session -> new FlowStore(session).find(runner.run().runId(), node.name()))
                    .map(FlowStore.Computed::rows)
                : Optional.empty();
        List<Relation> inputs =
            node.inputs().stream().map(source -> flow.read(source, way.real())).toList();
        way.real().put(node.name(), ofRun.orElseGet(() -> compute(way, node, inputs)));
      }
    }
    return flow.read(input, way.real());
  }

  private Relation compute(Way way, FlowNode node, List<Relation> inputs) {
    Relation rows = way.nodes().apart(node, inputs, way.described(), scratch()).rows();
    if (rows == null) {
      throw SluiceException.failed(
          "It is joined with the node '%s', which has no file to read".formatted(node.name()));
    }
    return rows;
  }

  /** Of several rows that stem from a bad one, no value can stand for all. */
  private void collect(Relation rows) {
    Conversions conversions = dialect.conversions();
    String fault = rows.tag(Tag.FAULT, "r", conversions);
    List<String> names = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (Field field : rows.fields("r").all()) {
      names.add(Relation.physical(names.size()));
      values.add(
          Sql.when(
              "(e.sl_bad is null or e.sl_rows = 1)",
              conversions.asText(field.sql(), field.type())));
    }
    write(
        "("
            + Sql.list(names)
            + ", sl_gaps, sl_fault, sl_entry, sl_row) "
            + """
        select %s, %s, %s, r.sl_entry, r.sl_row from %s join (
          select r.sl_entry, count(*) as sl_rows, min(case when %3$s is not null then r.sl_row end) as sl_bad
          from %4$s group by r.sl_entry) e on e.sl_entry = r.sl_entry
        where e.sl_bad is null or e.sl_bad = r.sl_row"""
                .formatted(
                    Sql.list(values), rows.tag(Tag.GAPS, "r", conversions), fault, rows.as("r")));
  }

  private Map<String, Relation> describe(Session session, Flow flow) {
    Map<String, Relation> described = new HashMap<>();
    for (FlowNode node : flow.graph().upTo(output.node())) {
      List<Column> had = node.inputs().isEmpty() ? sources.get(node.name()) : null;
      List<Tag> tags =
          node.operation().reads().filter(Source::isText).stream().map(text -> Tag.FILE).toList();
      described.put(
          node.name(),
          had == null
              ? flow.describe(session, node, described)
              : Node.of(node)
                  .intake(flow.scope(session, node, described, null), had, tags)
                  .withoutRows());
    }
    return described;
  }

  private Relation createResults(Session session, List<Column> columns) {
    List<Column> texts =
        columns.stream()
            .map(column -> new Column(column.name(), dialect.conversions().text()))
            .toList();
    return runner
        .start(session, ofResults())
        .load(
            RESULTS, texts, List.of(Tag.GAPS, Tag.FAULT, Tag.ENTRY), Durability.LOGGED, sink -> {});
  }

  private void write(String rows) {
    runner
        .attempt()
        .commit(
            session -> {
              dialect.workspace().prepareForSets(session);
              session.execute("insert into " + results() + " " + rows);
              dialect.workspace().analyze(session, ofResults().table(database(), RESULTS));
              return true;
            });
  }

  private Scratch ofResults() {
    return new Scratch(tables.prefix() + "r_");
  }

  private Scratch scratch() {
    return new Scratch(tables.prefix() + scratches++ + "_");
  }

  private Database database() {
    return runner.attempt().database();
  }

  private String text(String value) {
    return dialect.syntax().text(value);
  }
}
