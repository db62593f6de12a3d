package io.sluice.core.flow;

import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each row to every group whose SQL condition holds, or else to the default group. */
record RouteNode(Map<String, String> conditionsByGroup) implements Node {

  private static final String DEFAULT = "default";

  static final NodeKind KIND =
      NodeKind.from(
          "route",
          node ->
              new RouteNode(
                  NameReader.bySomeColumns(node.required("route"), RouteNode::condition)));

  private static String condition(Value group) {
    if (NameReader.label(group.key(), "route group", group.origin()).equals(DEFAULT)) {
      throw group.invalid(
          "is the group of rows that match no condition. Give this group another name.");
    }
    return group.sql();
  }

  @Override
  public List<String> groups() {
    return Stream.concat(conditionsByGroup.keySet().stream(), Stream.of(DEFAULT)).toList();
  }

  @Override
  public Collection<String> conditions() {
    return conditionsByGroup.values();
  }

  /** The input, and a flag for each condition. */
  @Override
  public Select select(NodeScope scope) {
    NodeScope.Named input = scope.named(conditions());
    Selections flagged = input.fields().selections();
    conditionsByGroup.forEach(
        (group, condition) ->
            flagged.add(
                "sl$" + group, "case when " + scope.overInput(condition) + " then 1 else 0 end"));
    return flagged.at(input.position(), input.from());
  }

  /** A bad row has no flags and goes to every group, since a fix may send it to any. */
  @Override
  public Relation output(Relation rows, @Nullable String group) {
    int width = rows.columns().size() - conditionsByGroup.size();
    List<String> flags =
        IntStream.range(width, rows.columns().size())
            .mapToObj(flag -> "r." + Relation.physical(flag))
            .toList();
    String belongs =
        DEFAULT.equals(group)
            ? Sql.and(flags.stream().map(flag -> flag + " = 0").toList())
            : flags.get(groups().indexOf(group)) + " = 1";
    String kept = Sql.or(belongs, rows.has(Tag.FAULT) ? "r.sl_fault is not null" : Sql.FALSE);
    Relation unflagged = new Relation(rows.from(), rows.columns().subList(0, width), rows.tags());
    return unflagged
        .fields("r")
        .selections()
        .numbered("r.sl_row", rows.as("r") + " where " + kept)
        .view(unflagged.columns());
  }
}
