package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes one node into its table, and leads bad rows past it. The table is logged: computing it
 * again after a crash of the database could give later steps other rows than earlier ones had.
 */
final class NodeComputation {

  private static final String OUTPUT = "flow";

  private final NodeScope scope;
  private final Node node;
  private final NodeRun run;
  private final Syntax syntax;
  private final Conversions conversions;

  NodeComputation(NodeScope scope) {
    this.scope = scope;
    this.node = Node.of(scope.node());
    this.run = scope.running();
    this.syntax = scope.syntax();
    this.conversions = scope.conversions();
  }

  /**
   * Computes it.
   *
   * @param failing the {@linkplain Node#refusals refusals} of rows for which an expression fails
   */
  FlowStore.Computed compute(Optional<String> failing) {
    if (!node.begin(scope)) {
      return run.end(null);
    }
    if (scope.inputs().isEmpty() || node.takesBadRows()) {
      return run.end(plain(scope));
    }
    for (int input = 0; input < scope.inputs().size(); input++) {
      Relation rows = scope.inputs().get(input);
      if ((rows.has(Tag.FAULT) || rows.has(Tag.ENTRY)) && !node.isRowWise(scope, input)) {
        return run.end(terminating());
      }
    }
    int leading = node.leadingInput(scope);
    Relation input = scope.inputs().get(leading);
    boolean refuses = refuse(scope.reading(leading, input.sound()), failing);
    return run.end(refuses || input.has(Tag.FAULT) ? past(leading, refuses) : plain(scope));
  }

  private Relation plain(NodeScope sound) {
    sound.ordered().check(sound);
    Select select = node.select(sound);
    if (select.whole() != null) {
      return select.whole();
    }
    node.finish(sound, run.fill(OUTPUT, select.query(), Durability.LOGGED));
    return stored(select, select.tags());
  }

  /** Notes the rows that the node itself rejects, and says whether there are any. */
  private boolean refuse(NodeScope sound, Optional<String> failing) {
    List<String> queries =
        Stream.of(sound.ordered().misfits(sound), node.refusals(sound), failing)
            .flatMap(Optional::stream)
            .toList();
    return !queries.isEmpty()
        && run.fill(
                "refused",
                "select sl_row, min(sl_reason) as sl_reason from (%s) r group by sl_row"
                    .formatted(String.join(" union all ", queries)),
                Durability.FAST)
            > 0;
  }

  /** Computes the good rows, and puts the bad ones back in their places. */
  private Relation past(int leading, boolean refuses) {
    Relation input = scope.inputs().get(leading);
    String from =
        input.as("i")
            + (refuses
                ? " left join %s r on r.sl_row = i.sl_row".formatted(run.table("refused"))
                : "");
    String isBad =
        Sql.or(
            input.has(Tag.FAULT) ? "i.sl_fault is not null" : Sql.FALSE,
            refuses ? "r.sl_row is not null" : Sql.FALSE);
    String fault = input.tag(Tag.FAULT, "i", conversions);
    String badFrom = from;
    Optional<UnaryOperator<String>> rewriting =
        input.has(Tag.FAULT) ? node.onBadRows(scope) : Optional.empty();
    if (rewriting.isPresent()) {
      badFrom +=
          " left join %s w on w.sl_from = i.sl_row".formatted(rewrite(input, rewriting.get()));
      fault = "w.sl_fault";
    }
    if (refuses) {
      Dialect dialect = scope.session().dialect();
      String json = input.json("i", dialect);
      fault =
          "coalesce(%s, %s)"
              .formatted(
                  fault, BadRow.at(scope.node().name(), "i.sl_row", json, "r.sl_reason", dialect));
    }
    NodeScope sound = scope.reading(leading, good(input, from + " where not (" + isBad + ")"));
    sound.ordered().check(sound);
    Select select = node.select(sound);
    Relation output = create(select, input.tags());
    Relation good = select.view(output.columns());
    Selections goodPart = good.fields("n").selections();
    Selections badPart = new Selections();
    Fields values = input.fields("i");
    for (Column column : output.columns()) {
      badPart.add(
          column.name(),
          Optional.ofNullable(select.passed().get(column.name()))
              .map(values::get)
              .filter(field -> field.type().kind() == column.type().kind())
              .map(Field::sql)
              .orElse("null"));
    }
    for (Tag tag : output.tags()) {
      goodPart.tag(tag, good.tag(tag, "n", conversions));
      badPart.tag(tag, input.tag(tag, "i", conversions));
    }
    // Where the node's rows do not follow this input, the bad ones come last.
    goodPart.tag(Tag.FROM, good.has(Tag.FROM) ? "n.sl_from" : "0");
    badPart.tag(Tag.FROM, "i.sl_row").tag(Tag.FAULT, fault);
    long rows =
        insert(
            output,
            List.of(
                goodPart.at("n.sl_row", good.as("n")),
                badPart.at("0", badFrom + " where " + isBad)));
    node.finish(sound, rows - count(from + " where " + isBad));
    return output;
  }

  private String rewrite(Relation input, UnaryOperator<String> rewriting) {
    String query = "select i.sl_row, i.sl_fault from " + badRows(input);
    Function<List<@Nullable String>, @Nullable String[]> rewritten =
        row -> new @Nullable String[] {row.get(0), rewriting.apply(String.valueOf(row.get(1)))};
    return run.load(
            "rewritten",
            List.of(),
            List.of(Tag.FROM, Tag.FAULT),
            Durability.FAST,
            sink -> run.stream(query, rows -> rows.map(rewritten).forEachOrdered(sink)))
        .from();
  }

  private Relation good(Relation input, String from) {
    Select good =
        input
            .fields("i")
            .selections()
            .untag(Tag.FAULT)
            .tag(Tag.FROM, "i.sl_row")
            .at("i.sl_row", from);
    if (node.expressions().isEmpty()) {
      return good.view(input.columns());
    }
    // Only a table keeps a database from trying the user's SQL on the other rows too.
    run.fill("good", good.query(), Durability.FAST);
    return new Relation(run.table("good"), input.columns(), good.tags());
  }

  /** Gives no rows but the bad ones, each with the word that the step must terminate. */
  private Relation terminating() {
    if (scope.inputs().stream().anyMatch(input -> input.has(Tag.ENTRY))) {
      throw SluiceException.failed(
          "It needs all its rows, and cannot take this one by itself. Load the source again, and discard the row");
    }
    List<Relation> faulty = scope.inputs().stream().filter(input -> input.has(Tag.FAULT)).toList();
    Relation output = create(node.select(scope.describing()), List.of(Tag.FILE, Tag.LINE));
    String why = syntax.text(BadRow.TERMINATION.of(whyTerminated(faulty)));
    List<Select> parts = new ArrayList<>();
    for (Relation input : faulty) {
      Selections part = new Selections();

      output.tags().forEach(tag -> part.tag(tag, input.tag(tag, "i", conversions)));
      parts.add(
          part.tag(Tag.FAULT, syntax.concat(List.of("i.sl_fault", why)))
              .tag(Tag.FROM, String.valueOf(parts.size()))
              .at("i.sl_row", badRows(input)));
    }

    Select all = Select.union(parts);
    List<String> tags = output.tags().stream().map(Tag::column).toList();
    scope
        .session()
        .execute(
            "insert into %1$s (sl_row, %2$s) select row_number() over (order by sl_from, sl_row), %2$s from (%3$s) u"
                .formatted(output.from(), Sql.list(tags), all.query()));
    return output;
  }

  private String whyTerminated(List<Relation> faulty) {
    Relation first = faulty.get(0);
    String place =
        scope
            .session()
            .first(
                "select %s, %s from %s order by i.sl_row limit 1"
                    .formatted(
                        first.tag(Tag.FILE, "i", conversions),
                        first.tag(Tag.LINE, "i", conversions),
                        badRows(first)),
                row ->
                    row.getString(1) == null
                        ? ""
                        : ", the first in %s, line %d".formatted(row.getString(1), row.getLong(2)))
            .orElseThrow();
    long rows = faulty.stream().mapToLong(input -> count(badRows(input))).sum();
    return "The %s node '%s' needs all its rows, and %s before it %s bad%s. Mend the source, and run again"
        .formatted(
            scope.node().kind(),
            scope.node().name(),
            Plurals.count(rows, "row"),
            rows == 1 ? "is" : "are",
            place);
  }

  /** Makes the empty table, with the query's own types, all of which allow null. */
  private Relation create(Select select, List<Tag> more) {
    List<Tag> tags =
        Stream.of(select.tags(), more, List.of(Tag.FAULT))
            .flatMap(List::stream)
            .filter(tag -> tag != Tag.FROM)
            .toList();
    Relation rows = select.view(select.describe(scope.session()));
    Selections columns = rows.fields("n").selections().untag(Tag.FROM);
    tags.forEach(tag -> columns.tag(tag, tag.none(conversions)));
    String none =
        "(select 1 as sl_one) o left join %s on 1 = 0 where 1 = 0".formatted(rows.as("n"));
    run.fill(OUTPUT, columns.at(Tag.FROM.none(conversions), none).query(), Durability.LOGGED);
    return stored(select, tags);
  }

  private long insert(Relation output, List<Select> parts) {
    Select merged =
        output
            .fields("u")
            .selections()
            .numbered("u.sl_from, u.sl_row", "(" + Select.union(parts).query() + ") u");
    long rows = scope.session().execute("insert into " + output.from() + " " + merged.query());
    run.analyze(OUTPUT);
    return rows;
  }

  private Relation stored(Select select, List<Tag> tags) {
    String table = run.table(OUTPUT);
    return new Relation(table, select.as("select * from " + table).describe(scope.session()), tags);
  }

  private static String badRows(Relation input) {
    return input.as("i") + " where i.sl_fault is not null";
  }

  private long count(String from) {
    return scope.session().number("select count(*) from " + from);
  }
}
