package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.mapping.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The SQL of a {@code join} node. */
record JoinNode(NodeScope scope, Operation.Join join) {

  Select select() {
    Relation first = scope.inputs().get(0);
    Relation second = scope.inputs().get(1);
    Map<Field, Field> matches = matches();
    String on = on();
    Selections output = first.fields("a").selections();
    for (Field field : second.fields("b").all()) {
      Optional<Field> namesake = first.fields("a").find(field.name());
      if (namesake.isEmpty()) {
        output.add(field.name(), field.sql());
      } else if (!field.equals(matches.get(namesake.get()))) {
        output.add(scope.node().inputs().get(1).node() + "_" + field.name(), field.sql());
      } else if (join.type() == Operation.JoinType.RIGHT
          || join.type() == Operation.JoinType.FULL) {
        Function<Field, String> shared = scope.sharingColumn(List.of(namesake.get(), field));
        output.put(
            field.name(),
            "coalesce(" + shared.apply(namesake.get()) + ", " + shared.apply(field) + ")");
      }
    }

    String order = "(a.sl_row is null), a.sl_row, b.sl_row";
    if (join.type() != Operation.JoinType.FULL) {
      return output.numbered(
          order, first.as("a") + " " + join.type().keyword() + " join " + second.as("b") + on);
    }
    // MariaDB has no full join, so a second pass adds the rows that only the second input has.
    String passes =
        "(select a.sl_row as a_row, b.sl_row as b_row from %s left join %s%s union all select a.sl_row, b.sl_row from %s right join %s%s where a.sl_row is null) p"
            .formatted(first.as("a"), second.as("b"), on, first.as("a"), second.as("b"), on);
    return output.numbered(
        order,
        passes
            + " left join "
            + first.as("a")
            + " on a.sl_row = p.a_row left join "
            + second.as("b")
            + " on b.sl_row = p.b_row");
  }

  /** What to say of the rows of each input that have no partner, where the join drops those. */
  List<String> dropped() {
    List<String> notes = new ArrayList<>();

    for (int input = 0; input < 2; input++) {
      Operation.JoinType keeping = input == 0 ? Operation.JoinType.LEFT : Operation.JoinType.RIGHT;
      long count =
          join.type() == keeping || join.type() == Operation.JoinType.FULL
              ? 0
              : scope
                  .session()
                  .number(
                      "select count(*) from %s %s join %s%s where %s.sl_row is null"
                          .formatted(
                              scope.inputs().get(0).as("a"),
                              keeping.keyword(),
                              scope.inputs().get(1).as("b"),
                              on(),
                              input == 0 ? "b" : "a"));
      if (count > 0) {
        notes.add(
            "The join %s dropped %s of %s, for which %s has no match."
                .formatted(
                    scope.node().name(),
                    Plurals.count(count, "row"),
                    scope.node().inputs().get(input),
                    scope.node().inputs().get(1 - input)));
      }
    }
    return notes;
  }

  private Map<Field, Field> matches() {
    Map<Field, Field> matches = new LinkedHashMap<>();
    join.match()
        .forEach(
            (left, right) ->
                matches.put(
                    scope.inputs().get(0).fields("a").get(left),
                    scope.inputs().get(1).fields("b").get(right)));
    return matches;
  }

  private String on() {
    return matches().entrySet().stream()
        .map(match -> scope.equal(match.getKey(), match.getValue()))
        .collect(Collectors.joining(" and ", " on ", ""));
  }
}
