package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL of the nodes that give rows a new order. */
record SetNodes(NodeScope scope) {

  Select table(Source.Table source, List<Ordering> order) {
    TableShape table = scope.table(source.table());
    return ordered(scope.fields(table, "t"), scope.syntax().table(table.name()) + " t", order);
  }

  /** Rows that have no order of their own. */
  Select ordered(Fields fields, String from, List<Ordering> order) {
    return fields.selections().numbered(scope.order().total(order, fields), from);
  }

  Select union() {
    Map<String, List<Field>> byName = new LinkedHashMap<>();
    List<Map<String, Field>> ofInputs = new ArrayList<>();
    for (Relation input : scope.inputs()) {
      Map<String, Field> fields = underNames(input.fields("i"), byName.keySet());
      fields.forEach(
          (name, field) -> byName.computeIfAbsent(name, key -> new ArrayList<>()).add(field));
      ofInputs.add(fields);
    }
    List<String> parts = new ArrayList<>();
    for (Relation input : scope.inputs()) {
      Selections part = new Selections();
      for (List<Field> namesakes : byName.values()) {
        Field first = namesakes.get(0);
        Field field =
            ofInputs
                .get(parts.size())
                .getOrDefault(
                    first.name(),
                    new Field(
                        first.name(), first.type(), scope.conversions().nullOf(first.type())));
        part.add(first.name(), scope.sharingColumn(namesakes).apply(field));
      }
      parts.add(
          part.add("sl$input", String.valueOf(parts.size())).at("i.sl_row", input.as("i")).query());
    }
    List<Column> columns =
        byName.values().stream()
            .map(namesakes -> new Column(namesakes.get(0).name(), namesakes.get(0).type()))
            .toList();
    Relation all = new Relation("(" + String.join(" union all ", parts) + ")", columns, false);
    return all.fields("u")
        .selections()
        .numbered("u." + Relation.physical(columns.size()) + ", u.sl_row", all.as("u"));
  }

  /** An input's columns, by the names that they have in the inputs before it. */
  private static Map<String, Field> underNames(Fields fields, Set<String> earlier) {
    InputNames.Pairs pairs =
        InputNames.pair(fields.all().stream().map(Field::name).toList(), earlier);
    Map<String, Field> named = new LinkedHashMap<>();
    for (Field field : fields.all()) {
      if (pairs.doubts().containsKey(field.name())) {
        throw SluiceException.invalid(
            "%s have the same letters and digits, so it is unclear which are one column. Spell them alike in all inputs."
                .formatted(InputNames.quoted(pairs.doubts().get(field.name()))));
      }
      named.put(pairs.partners().getOrDefault(field.name(), field.name()), field);
    }
    return named;
  }

  Select sort(Operation.Sort sort) {
    Fields input = scope.input().fields("i");
    if (sort.distinct()) {
      return ordered(
          input,
          firstOfEach("partition by " + scope.order().byValue(input) + " order by i.sl_row", 1),
          sort.by());
    }
    return input
        .selections()
        .numbered(
            String.join(", ", scope.order().by(sort.by(), input)) + ", i.sl_row",
            scope.input().as("i"));
  }

  Select rank(Operation.Rank rank) {
    Fields input = scope.input().fields("i");
    String partition =
        rank.groupBy().isEmpty() ? "" : "partition by " + list(input.get(rank.groupBy()));
    String best =
        firstOfEach(partition + " order by " + scope.order().total(rank.by(), input), rank.top());
    return ordered(
        input,
        best,
        Stream.concat(ascending(rank.groupBy()).stream(), rank.by().stream()).toList());
  }

  Select aggregate(Operation.Aggregate aggregate) {
    NodeScope.Named input = scope.named(aggregate.columns().values());
    List<Field> keys = input.fields().get(aggregate.groupBy());
    Selections output = new Fields(keys).selections();
    aggregate.columns().forEach((name, sql) -> output.add(name, scope.overInput(sql)));
    Select groups =
        output.at("1", input.from() + (keys.isEmpty() ? "" : " group by " + list(keys)));
    Relation grouped =
        new Relation("(" + groups.query() + ")", groups.describe(scope.session()), false);
    return ordered(grouped.fields("g"), grouped.as("g"), ascending(aggregate.groupBy()));
  }

  private String firstOfEach(String window, long count) {
    return "(select i.*, row_number() over ("
        + window
        + ") as sl_place from "
        + scope.input().as("i")
        + ") i where i.sl_place <= "
        + count;
  }

  private static List<Ordering> ascending(List<String> columns) {
    return columns.stream().map(column -> new Ordering(column, false)).toList();
  }

  private static String list(List<Field> fields) {
    return fields.stream().map(Field::sql).collect(Collectors.joining(", "));
  }
}
