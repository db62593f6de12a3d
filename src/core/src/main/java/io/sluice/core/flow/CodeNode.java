package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Repeatable;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a {@link JavaNode} gives: a class from {@code plugins/*.jar}, or a Spring bean. */
record CodeNode(String name) implements StreamingNode {

  static final NodeKind KIND =
      new NodeKind(
          "java",
          List.of("from"),
          node -> node.has("from") ? NodeKind.inputsUnder(node, "from") : List.of(),
          node -> new CodeNode(node.required("java").text()));

  @Override
  public boolean seesAllParameters() {
    return true;
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public boolean isOpaque() {
    return true;
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    return List.of();
  }

  @Override
  public List<String> reworkedInto(String column, Lexicon lexicon) {
    return List.of(column);
  }

  @Override
  public boolean isRowWise(NodeScope scope, int input) {
    return !scope.inputs().isEmpty() && new UserCode(scope, name).isRowByRow();
  }

  @Override
  public List<Fault> faults(String node) {
    return List.of(new Fault("java", node, List.of(), null));
  }

  @Override
  public List<Field> arguments(NodeScope scope) {
    return scope.input().fields("i").all();
  }

  @Override
  public List<Column> results(NodeScope scope) {
    return new UserCode(scope, name).columns();
  }

  @Override
  public Mapper mapper(NodeScope scope) {
    UserCode code = new UserCode(scope, name);
    Fault fault = faults(scope.node().name()).get(0);
    return (rows, results) ->
        rows.forEachOrdered(
            row ->
                code.transformRow(row.values(), values -> results.add(row, values))
                    .ifPresent(why -> results.reject(row, fault, why)));
  }

  @Override
  public Optional<String> refusals(NodeScope scope) {
    return isRowWise(scope, 0) ? StreamingNode.super.refusals(scope) : Optional.empty();
  }

  @Override
  public Select select(NodeScope scope) {
    if (isRowWise(scope, 0)) {
      return new StreamedRows(scope, results(scope)).addedTo(scope.input().fields("i").tagsAlone());
    }
    UserCode code = new UserCode(scope, name);
    List<Column> texts = scope.asText(code.columns());
    NodeRun run = scope.run();
    Relation loaded =
        run == null
            ? Relation.empty(scope.conversions(), texts, List.of())
            : run.load(
                "loaded", texts, List.of(), Durability.FAST, sink -> send(scope, code, sink));
    TypedTexts typed = new TypedTexts(scope, loaded.fields("x").all(), code.columns());
    if (run != null) {
      refuseMisfit(scope, loaded, typed);
    }
    Fields fields = new Fields(typed.converted());
    return scope.node().repeatable() == Repeatable.NEVER
        ? scope.order().of(fields, loaded.as("x"), List.of())
        : fields.selections().at("x.sl_row", loaded.as("x"));
  }

  private void send(NodeScope scope, UserCode code, Consumer<@Nullable String[]> sink) {
    Consumer<List<@Nullable String>> output = row -> sink.accept(row.toArray(new String[0]));
    if (scope.inputs().isEmpty()) {
      code.transform(Stream.empty(), output);
      return;
    }
    String query =
        "select %s from %s order by i.sl_row"
            .formatted(scope.texts(arguments(scope)), scope.input().as("i"));
    scope.running().stream(query, rows -> code.transform(rows, output));
  }

  /** No input row is to blame for what comes out of a stream. */
  private void refuseMisfit(NodeScope scope, Relation loaded, TypedTexts typed) {
    if (typed.anyMisfit().equals(Sql.FALSE)) {
      return;
    }
    scope
        .session()
        .forEach(
            "select x.sl_row, %s from %s where %s order by x.sl_row limit 1"
                .formatted(typed.firstMessage(), loaded.as("x"), typed.anyMisfit()),
            row -> {
              throw SluiceException.failed(
                  "Row %d of %s: %s. Correct the value or the type."
                      .formatted(row.getLong(1), name, row.getString(2)));
            });
  }
}
