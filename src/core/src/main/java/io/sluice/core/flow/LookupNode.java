package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL of a {@code lookup} node, dynamic or not. */
final class LookupNode {
  private final NodeScope scope;
  private final Operation.TableLookup lookup;
  private final TableShape table;
  private final Fields tableFields;
  private final Fields input;

  /** The input's columns, by the table's columns that they must equal. */
  private final Map<Field, Field> matches = new LinkedHashMap<>();

  LookupNode(NodeScope scope, Operation.TableLookup lookup) {
    this.scope = scope;
    this.lookup = lookup;
    this.table = scope.table(lookup.table());
    this.tableFields = scope.fields(table, "t");
    this.input = scope.input().fields("i");
    lookup
        .match()
        .forEach((column, value) -> matches.put(tableFields.get(column), input.get(value)));
  }

  Select select(Mapping mapping) {
    Selections output = input.selections();
    if (!lookup.dynamic()) {
      tableFields.get(lookup.returned()).forEach(field -> output.put(field.name(), field.sql()));
      return output.at("i.sl_row", joined());
    }
    requireTarget(mapping);
    String order = scope.repeatableOrder(input, "i.sl_row");
    String keys = eachMatch(", ", (column, value) -> scope.comparable(value, column));
    String sameKey = " over (partition by " + keys + " order by " + order + ")";
    String inTable = eachMatch(" and ", (column, value) -> column.sql() + " is not null");
    String seenBefore =
        eachMatch(" and ", (column, value) -> scope.comparable(value, column) + " is not null")
            + " and row_number()"
            + sameKey
            + " > 1";
    for (Field field : tableFields.get(lookup.returned())) {
      output.put(
          field.name(),
          "case when %s then %s when %s then first_value(%s)%s end"
              .formatted(inTable, field.sql(), seenBefore, asLoaded(field), sameKey));
    }
    return output.numbered(order, joined());
  }

  /** The fault of an input row that has more than one match. */
  SluiceException severalMatches() {
    String example =
        scope
            .session()
            .first(
                "select min(%s) from %s group by i.sl_row having count(*) > 1 order by i.sl_row limit 1"
                    .formatted(key(), joined()),
                row -> row.getString(1))
            .orElse(" one input row");
    return SluiceException.failed(
        "Several rows of %s match%s. Remove the duplicates, or narrow the lookup with 'where' or more 'match' columns."
            .formatted(table.name(), example));
  }

  /** What to say of the rows with no match. Where the lookup is required, one is a fault. */
  List<String> misses() {
    // As in a step, a row with a null to match seeks nothing.
    String missed =
        joined()
            + " where "
            + eachMatch(
                " and ",
                (column, value) -> value.sql() + " is not null and " + column.sql() + " is null");
    long count = scope.session().number("select count(*) from " + missed);
    if (count == 0) {
      return List.of();
    }
    String rows = Plurals.count(count, "row");
    if (lookup.required()) {
      throw SluiceException.failed(
          "%s has no match for %s, such as%s. They cannot be rejected one by one, because %s needs the lookup's result for all rows. Add them to the table, and run again."
              .formatted(
                  table.name(),
                  rows,
                  scope
                      .session()
                      .first(
                          "select min(%s) from %s".formatted(key(), missed),
                          row -> row.getString(1))
                      .orElseThrow(),
                  scope.plan().lookups().obstacle(scope.node()).orElse("the flow")));
    }
    return List.of(
        "The lookup %s missed %s, for which %s has no match."
            .formatted(scope.node().name(), rows, table.name()));
  }

  /** SQL for an input row's match values, as a message shows them. */
  private String key() {
    return scope
        .syntax()
        .concat(
            matches.entrySet().stream()
                .flatMap(
                    match ->
                        Stream.of(
                            scope.syntax().text(" " + match.getKey().name() + "="),
                            scope
                                .conversions()
                                .asText(match.getValue().sql(), match.getValue().type())))
                .toList());
  }

  /** What an input row would put into this column of the table. */
  private String asLoaded(Field column) {
    return Optional.ofNullable(matches.get(column))
        .or(() -> input.find(column.name()))
        .map(value -> scope.conversions().convert(value.sql(), value.type(), column.type()))
        .orElse(scope.conversions().nullOf(column.type()));
  }

  private String joined() {
    String rows = scope.syntax().table(table.name());
    String where = lookup.where();
    if (where != null) {
      rows = "(select * from " + rows + " where " + scope.expression(where) + ")";
    }
    return scope.input().as("i")
        + " left join "
        + rows
        + " t on "
        + eachMatch(" and ", scope::equal);
  }

  private String eachMatch(String separator, BiFunction<Field, Field, String> sql) {
    return matches.entrySet().stream()
        .map(match -> sql.apply(match.getKey(), match.getValue()))
        .collect(Collectors.joining(separator));
  }

  private void requireTarget(Mapping mapping) {
    Session session = scope.session();
    if (mapping.loadSteps().stream()
        .flatMap(step -> session.dialect().catalog().find(session, step.target()).stream())
        .noneMatch(target -> target.name().equals(table.name()))) {
      throw SluiceException.invalid(
          "The table of a 'dynamic' lookup must be a target of the mapping, and %s is not. Load it in a step, or remove 'dynamic'."
              .formatted(table.name()));
    }
  }
}
