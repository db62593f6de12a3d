package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The table of a {@link StreamingNode}'s results, which holds them as text. */
record StreamedRows(NodeScope scope, List<Column> columns) {

  private static final String TABLE = "results";
  private static final List<Tag> TAGS = List.of(Tag.FAULT, Tag.FROM);

  /** Fills the table, and gives the node's {@linkplain Node#refusals refusals}. */
  String load(List<Field> arguments, StreamingNode.Mapper mapper) {
    NodeRun run = scope.running();
    String query =
        "select i.sl_row, %s from %s order by i.sl_row"
            .formatted(scope.texts(arguments), scope.input().as("i"));
    run.load(
        TABLE,
        scope.asText(columns),
        TAGS,
        Durability.FAST,
        sink ->
            run.stream(
                query,
                rows ->
                    mapper.map(rows.map(StreamedRows::numbered), new Sink(sink, columns.size()))));
    TypedTexts typed = typed();
    return "select x.sl_from as sl_row, coalesce(x.sl_fault, %s) as sl_reason from %s where %s"
        .formatted(
            typed.reasons(column -> Fault.misfitAt(scope.node().name())),
            table().as("x"),
            Sql.or("x.sl_fault is not null", typed.anyMisfit()));
  }

  /** The results with their types, as {@link #joinedToInput} has them. */
  List<Field> fields() {
    return typed().converted();
  }

  String joinedToInput() {
    return "%s join %s on x.sl_from = i.sl_row".formatted(scope.input().as("i"), table().as("x"));
  }

  /** A row for each result, with these columns of the input. */
  Select addedTo(Selections output) {
    fields().forEach(field -> output.put(field.name(), field.sql()));
    return output.numbered("i.sl_row, x.sl_row", joinedToInput());
  }

  private TypedTexts typed() {
    return new TypedTexts(scope, table().fields("x").all(), columns);
  }

  private Relation table() {
    NodeRun run = scope.run();
    return run == null
        ? Relation.empty(scope.conversions(), scope.asText(columns), TAGS)
        : new Relation(run.table(TABLE), scope.asText(columns), TAGS);
  }

  private static StreamingNode.Row numbered(List<@Nullable String> row) {
    return new StreamingNode.Row(
        Long.parseLong(Objects.requireNonNull(row.get(0))), row.subList(1, row.size()));
  }

  private record Sink(Consumer<@Nullable String[]> table, int width)
      implements StreamingNode.Results {

    @Override
    public void add(StreamingNode.Row row, List<@Nullable String> values) {
      write(row, values.toArray(new String[width + TAGS.size()]), null);
    }

    @Override
    public void reject(StreamingNode.Row row, Fault fault, String message) {
      write(row, new String[width + TAGS.size()], fault.with(StorableText.shown(message)));
    }

    private void write(StreamingNode.Row row, @Nullable String[] values, @Nullable String fault) {
      values[width] = fault;
      values[width + 1] = Long.toString(row.number());
      table.accept(values);
    }
  }
}
