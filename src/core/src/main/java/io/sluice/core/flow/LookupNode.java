package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.AsOf;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds columns of a table's matching row; {@code match} has input columns by table column. */
record LookupNode(
    String table,
    Map<String, String> match,
    @Nullable String where,
    List<String> returned,
    boolean dynamic,
    boolean required,
    @Nullable AsOf asOf)
    implements Node {

  // The spelling {lookup: {...}, dynamic: true} is as natural as the one inside the braces.
  static final NodeKind KIND = NodeKind.from("lookup", LookupNode::read, "dynamic");

  private static LookupNode read(Section node) {
    Section lookup =
        node.required("lookup")
            .section("table", "match", "where", "return", "dynamic", "required", "as_of");
    boolean dynamic = node.flag("dynamic") || lookup.flag("dynamic");
    if (dynamic && lookup.flag("required")) {
      throw lookup
          .required("required")
          .invalid(
              "cannot go with 'dynamic', which expects rows that have no match yet. Remove one of them.");
    }
    if (dynamic) {
      lookup.refuse(List.of("as_of"), "a 'dynamic' lookup");
    }
    return new LookupNode(
        lookup.required("table").text(),
        NameReader.bySomeColumns(lookup.required("match"), Value::text),
        lookup.optional("where", Value::sql),
        NameReader.someColumns(lookup.required("return")),
        dynamic,
        lookup.or("required", Value::flag, lookup.has("as_of")),
        lookup.optional("as_of", AsOf::read));
  }

  @Override
  public Collection<String> sqlWithParameters() {
    return Stream.concat(
            Stream.ofNullable(where), Optional.ofNullable(asOf).flatMap(AsOf::parameter).stream())
        .toList();
  }

  private List<String> inputs() {
    return Stream.concat(
            match.values().stream(), Optional.ofNullable(asOf).flatMap(AsOf::input).stream())
        .toList();
  }

  @Override
  public List<String> looksUp() {
    return List.of(table);
  }

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.WITHOUT_TIES).filter(label -> dynamic);
  }

  @Override
  public boolean isRowWise(NodeScope scope, int input) {
    return !dynamic;
  }

  @Override
  public Map<String, List<String>> made() {
    return returned.stream().collect(Collectors.toMap(column -> column, column -> inputs()));
  }

  @Override
  public List<Fault> faults(String node) {
    String wanted = required ? "finds one row in " : "finds at most one row in ";
    return List.of(new Fault("lookup", node, inputs(), wanted + table));
  }

  /** As in a step, a row with a null to match seeks nothing. */
  @Override
  public Optional<String> refusals(NodeScope scope) {
    Joined joined = new Joined(scope, this);
    if (dynamic || (!required && joined.isUnique())) {
      return Optional.empty();
    }
    Syntax syntax = scope.syntax();
    String found = "count(%s)".formatted(joined.anyTableColumn());
    String reason =
        faults(scope.node().name())
            .get(0)
            .with(
                syntax,
                syntax.text(joined.table.name() + " has "),
                "case when %s = 0 then 'no row' else 'several rows' end".formatted(found),
                syntax.text(" with"),
                "min(%s)".formatted(joined.key()));
    return Optional.of(
        "select i.sl_row, %s as sl_reason from %s where %s group by i.sl_row having %s %s 1"
            .formatted(reason, joined.from(), joined.seeks(), found, required ? "<>" : ">"));
  }

  @Override
  public Select select(NodeScope scope) {
    Joined joined = new Joined(scope, this);
    Selections output = joined.input.selections();
    if (!dynamic) {
      joined.columns.get(returned).forEach(field -> output.put(field.name(), field.sql()));
      return output.at("i.sl_row", joined.from());
    }
    requireTarget(scope, joined.table);
    String order = scope.repeatableOrder(joined.input, "i.sl_row");
    List<String> keys = joined.each((column, value) -> scope.comparable(value, column));
    String sameKey = " over (partition by " + Sql.list(keys) + " order by " + order + ")";
    String inTable = joined.anyTableColumn() + " is not null";
    String seenBefore = Sql.and(Sql.noneNull(keys), "row_number()" + sameKey + " > 1");
    for (Field field : joined.columns.get(returned)) {
      output.put(
          field.name(),
          "case when %s then %s when %s then first_value(%s)%s end"
              .formatted(inTable, field.sql(), seenBefore, joined.asLoaded(field), sameKey));
    }
    return output.numbered(order, joined.from());
  }

  @Override
  public void finish(NodeScope scope, long rows) {
    Joined joined = new Joined(scope, this);
    if (rows != scope.inputRows()) {
      throw SluiceException.failed(
          "Several rows of %s match one input row. Remove the duplicates, or narrow the lookup with 'where' or more 'match' columns."
              .formatted(joined.table.name()));
    }
    long missed =
        scope
            .session()
            .number(
                "select count(*) from %s where %s and %s is null"
                    .formatted(joined.from(), joined.seeks(), joined.anyTableColumn()));
    if (missed > 0) {
      scope.count(
          "The lookup %s missed %s, for which %s has no match."
              .formatted(scope.node().name(), Plurals.count(missed, "row"), joined.table.name()));
    }
  }

  private static void requireTarget(NodeScope scope, TableShape table) {
    Session session = scope.session();
    if (scope.flow().mapping().loadSteps().stream()
        .flatMap(step -> session.dialect().catalog().find(session, step.target()).stream())
        .noneMatch(target -> target.name().equals(table.name()))) {
      throw SluiceException.invalid(
          "The table of a 'dynamic' lookup must be a target of the mapping, and %s is not. Load it in a step, or remove 'dynamic'."
              .formatted(table.name()));
    }
  }

  /** The input beside the table, as the catalog has it. */
  private static final class Joined {
    private final NodeScope scope;
    private final @Nullable String where;
    private final TableShape table;
    private final Fields columns;
    private final Fields input;

    /** Under {@code as_of}, a row's time and the condition that a version holds then. */
    private final @Nullable Field time;

    private final String holds;

    /** The input's columns, by the table's columns that they must equal. */
    private final Map<Field, Field> matches = new LinkedHashMap<>();

    Joined(NodeScope scope, LookupNode lookup) {
      this.scope = scope;
      this.where = lookup.where();
      this.table = scope.table(lookup.table());
      this.columns = scope.fields(table, "t");
      this.input = scope.input().fields("i");
      lookup.match().forEach((column, value) -> matches.put(columns.get(column), input.get(value)));
      AsOf asOf = lookup.asOf();
      this.time = asOf == null ? null : timeOf(asOf);
      this.holds =
          asOf == null || time == null
              ? Sql.TRUE
              : holdsAt(time, columns.get(asOf.from()), columns.get(asOf.to()));
    }

    private Field timeOf(AsOf asOf) {
      return asOf.input()
          .map(input::get)
          .orElseGet(
              () -> {
                String value = scope.expression(asOf.at());
                String type = scope.flow().parameters().value(asOf.at().substring(1)).type();
                return new Field(
                    asOf.at(),
                    scope.conversions().type(scope.session(), type).orElseThrow(),
                    value);
              });
    }

    private String holdsAt(Field at, Field from, Field to) {
      SqlType type = AsOf.comparedAs(scope.session(), from.type(), at.type());
      Function<Field, String> compared =
          field ->
              field.type().kind() == type.kind()
                  ? field.sql()
                  : "(" + scope.conversions().convert(field.sql(), field.type(), type) + ")";
      String moment = compared.apply(at);
      String end = compared.apply(to);
      return scope.syntax().hasBegun(compared.apply(from), moment)
          + " and "
          + scope.syntax().lastsBeyond(end + " is null", end, moment);
    }

    String from() {
      NodeRun run = scope.run();
      String rows = scope.syntax().table(run == null ? table.name() : run.rowsOf(table.name()));
      if (where != null) {
        rows = "(select * from " + rows + " where " + scope.expression(where) + ")";
      }
      return "%s left join %s t on %s"
          .formatted(scope.input().as("i"), rows, Sql.and(Sql.and(each(scope::equal)), holds));
    }

    /** Texts that differ can be equal once they are read as another type. */
    boolean isUnique() {
      return time == null
          && table.isUniqueOn(each((column, value) -> column.name()), scope.syntax())
          && each(scope::comparable).equals(each((column, value) -> column.sql()));
    }

    String seeks() {
      return Sql.noneNull(each((column, value) -> value.sql()));
    }

    /** One that is null just where there is no match. */
    String anyTableColumn() {
      return each((column, value) -> column.sql()).get(0);
    }

    /** An input row's match values, as a message shows them. */
    String key() {
      Syntax syntax = scope.syntax();
      BiFunction<Field, Field, String> shown =
          (column, value) ->
              syntax.concat(
                  List.of(
                      syntax.text(" " + column.name() + "="),
                      scope.conversions().asText(value.sql(), value.type())));
      return syntax.concat(
          Stream.concat(
                  each(shown).stream(), Stream.ofNullable(time).map(at -> shown.apply(at, at)))
              .toList());
    }

    /** What an input row would put into this column of the table. */
    String asLoaded(Field column) {
      return Optional.ofNullable(matches.get(column))
          .or(() -> input.find(column.name()))
          .map(value -> scope.conversions().convert(value.sql(), value.type(), column.type()))
          .orElse(scope.conversions().nullOf(column.type()));
    }

    List<String> each(BiFunction<Field, Field, String> sql) {
      return matches.entrySet().stream()
          .map(pair -> sql.apply(pair.getKey(), pair.getValue()))
          .toList();
    }
  }
}
