package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.Operation;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The SQL of the nodes that take rows one by one, and keep their order. */
record RowNodes(NodeScope scope) {

  Select filter(Operation.Filter filter) {
    NodeScope.Named input = scope.named(List.of(filter.condition()));
    return input
        .fields()
        .selections()
        .numbered(input.position(), input.from() + " where " + scope.overInput(filter.condition()));
  }

  Select expressions(Map<String, String> columns) {
    NodeScope.Named input = scope.named(columns.values());
    Selections output = input.fields().selections();
    columns.forEach((name, sql) -> output.put(name, scope.overInput(sql)));
    return output.at(input.position(), input.from());
  }

  /** The input with the flags that {@link Relation#group} reads. */
  Select route(Operation.Route route) {
    NodeScope.Named input = scope.named(route.groups().values());
    Selections flagged = input.fields().selections();
    route
        .groups()
        .forEach(
            (group, condition) ->
                flagged.add(
                    "sl$" + group,
                    "case when " + scope.overInput(condition) + " then 1 else 0 end"));
    return flagged.at(input.position(), input.from());
  }

  Select sequence(Operation.Sequence sequence, long first) {
    Fields input = scope.input().fields("i");
    String position =
        "row_number() over (order by " + scope.repeatableOrder(input, "i.sl_row") + ")";
    return input
        .selections()
        .put(sequence.column(), position + " + (" + (first - 1) + ")")
        .at(position, scope.input().as("i"));
  }

  Select normalize(Operation.Normalize normalize) {
    Fields input = scope.input().fields("i");
    List<Field> turned = input.get(normalize.columns());
    Fields kept =
        new Fields(input.all().stream().filter(field -> !turned.contains(field)).toList());
    Function<Field, String> value = scope.sharingColumn(turned);
    List<Select> parts = new ArrayList<>();
    for (Field field : turned) {
      parts.add(
          kept.selections()
              .add(
                  normalize.name(),
                  scope.conversions().literal(field.name(), scope.conversions().text()))
              .add(normalize.value(), value.apply(field))
              .at(
                  "(i.sl_row - 1) * " + turned.size() + " + " + (parts.size() + 1),
                  scope.input().as("i")));
    }
    return new Select(
        parts.get(0).names(),
        parts.stream().map(Select::query).collect(Collectors.joining(" union all ")));
  }

  /**
   * Hashes values with a secret.
   *
   * @param keyMasks gives the rows' {@code key} masks of some columns
   */
  Select mask(Operation.Mask mask, Function<KeyMasks, Relation> keyMasks) {
    Syntax syntax = scope.syntax();
    Conversions conversions = scope.conversions();
    Fields input = scope.input().fields("i");
    Selections output = input.selections();
    List<Field> keyed = new ArrayList<>();
    mask.columns()
        .forEach(
            (name, masking) -> {
              Field field = input.get(name);
              if (masking == Operation.Masking.KEY) {
                output.put(
                    field.name(), "substr(m." + Relation.physical(keyed.size()) + ", 1, 32)");
                keyed.add(field);
              } else {
                List<String> seed =
                    List.of(
                        syntax.text(MaskSecret.random()),
                        conversions.asText("i.sl_row", conversions.bigint()));
                output.put(
                    field.name(),
                    Sql.when(field.sql() + " is not null", syntax.hash(syntax.concat(seed))));
              }
            });
    String masks =
        keyed.isEmpty()
            ? ""
            : " join "
                + keyMasks.apply(new KeyMasks(scope, keyed)).as("m")
                + " on m.sl_row = i.sl_row";
    return output.at("i.sl_row", scope.input().as("i") + masks);
  }
}
