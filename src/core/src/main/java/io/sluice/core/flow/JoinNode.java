package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Keyword;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins two inputs; {@code match} has the second one's columns by the first one's. */
record JoinNode(Map<String, String> match, Type type) implements Node {

  static final NodeKind KIND =
      new NodeKind(
          "join",
          List.of("match", "type"),
          JoinNode::inputs,
          node ->
              new JoinNode(
                  NameReader.bySomeColumns(node.required("match"), Value::text),
                  node.keyword("type", Type.INNER)));

  private static final List<String> ALIASES = List.of("a", "b");

  /** Which rows without a partner a join keeps. */
  enum Type implements Keyword {
    INNER,
    LEFT,
    RIGHT,
    FULL;

    static Type keeping(int input) {
      return input == 0 ? LEFT : RIGHT;
    }

    boolean keeps(int input) {
      return this == FULL || this == keeping(input);
    }
  }

  private static List<Source.Flow> inputs(Section node) {
    List<Source.Flow> inputs = NodeKind.inputsUnder(node, "join");
    if (inputs.size() != 2) {
      throw node.required("join")
          .invalid("takes two nodes, such as [a, b]. To join more, add another node.");
    }
    return inputs;
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    String name = InputNames.bare(column);
    String prefix = InputNames.bare(input.node());
    return name.startsWith(prefix)
        ? List.of(column, name.substring(prefix.length()))
        : List.of(column);
  }

  @Override
  public int leadingInput(NodeScope scope) {
    boolean secondAloneHasFiles =
        !scope.inputs().get(0).has(Tag.FILE) && scope.inputs().get(1).has(Tag.FILE);
    return type == Type.RIGHT || (type == Type.INNER && secondAloneHasFiles) ? 1 : 0;
  }

  /**
   * A row can be joined later only where the other input serves as a lookup. Otherwise that one's
   * rows would be lost for want of their partner, or loaded without it.
   */
  @Override
  public boolean isRowWise(NodeScope scope, int input) {
    int other = 1 - input;
    if (input != leadingInput(scope) || type.keeps(other)) {
      return false;
    }
    List<String> keys = new ArrayList<>();
    matches(scope)
        .forEach((a, b) -> keys.add(other == 0 ? scope.comparable(a, b) : scope.comparable(b, a)));
    return !scope
        .session()
        .exists(
            "(select 1 as sl_one from %s where %s group by %s having count(*) > 1) twins"
                .formatted(side(scope, other), Sql.noneNull(keys), Sql.list(keys)));
  }

  @Override
  public List<Fault> faults(String node) {
    return List.of(
        new Fault(
            "lookup",
            node,
            Stream.concat(match.keySet().stream(), match.values().stream()).distinct().toList(),
            null));
  }

  /** A row that re-enters is not dropped, since its partner may have left with an old file. */
  @Override
  public Optional<String> refusals(NodeScope scope) {
    int input = leadingInput(scope);
    if (type != Type.INNER || !scope.inputs().get(input).has(Tag.ENTRY)) {
      return Optional.empty();
    }
    String reason =
        faults(scope.node().name())
            .get(0)
            .with(scope.node().inputs().get(1 - input) + " has no match for it");
    return Optional.of(
        "select %s.sl_row, %s as sl_reason from %s"
            .formatted(ALIASES.get(input), scope.syntax().text(reason), unmatched(scope, input)));
  }

  @Override
  public Select select(NodeScope scope) {
    String first = side(scope, 0);
    String second = side(scope, 1);
    String on = on(scope);
    Selections output = columns(scope);
    String order = "(a.sl_row is null), a.sl_row, b.sl_row";
    if (type != Type.FULL) {
      return output.numbered(order, first + " " + type.keyword() + " join " + second + on);
    }
    // MariaDB has no full join, so a second pass adds the rows that only the second input has.
    return output.numbered(
        order,
        """
        (select a.sl_row as a_row, b.sl_row as b_row from %1$s left join %2$s%3$s
        union all select a.sl_row, b.sl_row from %4$s) p
        left join %1$s on a.sl_row = p.a_row left join %2$s on b.sl_row = p.b_row"""
            .formatted(first, second, on, unmatched(scope, 1)));
  }

  /** Counts the rows of each input that have no partner, where the join drops those. */
  @Override
  public void finish(NodeScope scope, long rows) {
    for (int input = 0; input < 2; input++) {
      long count =
          type.keeps(input)
              ? 0
              : scope.session().number("select count(*) from " + unmatched(scope, input));
      if (count > 0) {
        scope.count(
            "The join %s dropped %s of %s, for which %s has no match."
                .formatted(
                    scope.node().name(),
                    Plurals.count(count, "row"),
                    scope.node().inputs().get(input),
                    scope.node().inputs().get(1 - input)));
      }
    }
  }

  private Selections columns(NodeScope scope) {
    Fields first = scope.inputs().get(0).fields("a");
    Fields second = scope.inputs().get(1).fields("b");
    boolean secondLeads = leadingInput(scope) == 1;
    Selections output = (secondLeads ? second : first).tagsAlone();
    if (secondLeads) {
      output.untag(Tag.FROM);
    }
    List<String> gaps =
        Stream.of(first, second)
            .flatMap(side -> Stream.ofNullable(side.tags().get(Tag.GAPS)))
            .toList();
    if (!gaps.isEmpty()) {
      output.tag(Tag.GAPS, scope.syntax().concat(gaps));
    }
    for (Field field : first.all()) {
      output.add(field.name(), field.sql());
      if (!secondLeads) {
        output.pass(field.name(), field);
      }
    }
    Map<Field, Field> matches = matches(scope);
    for (Field field : second.all()) {
      Optional<Field> namesake = first.find(field.name());
      String name = field.name();
      if (namesake.isEmpty()) {
        output.add(name, field.sql());
      } else if (!field.equals(matches.get(namesake.get()))) {
        name = scope.node().inputs().get(1).node() + "_" + name;
        output.add(name, field.sql());
      } else if (type.keeps(1)) {
        Function<Field, String> shared = scope.sharingColumn(List.of(namesake.get(), field));
        output.put(
            name, "coalesce(%s, %s)".formatted(shared.apply(namesake.get()), shared.apply(field)));
      }
      if (secondLeads) {
        output.pass(name, field);
      }
    }
    return output;
  }

  private String unmatched(NodeScope scope, int input) {
    return "%s %s join %s%s where %s.sl_row is null"
        .formatted(
            side(scope, 0),
            Type.keeping(input).keyword(),
            side(scope, 1),
            on(scope),
            ALIASES.get(1 - input));
  }

  private static String side(NodeScope scope, int input) {
    return scope.inputs().get(input).as(ALIASES.get(input));
  }

  private Map<Field, Field> matches(NodeScope scope) {
    Map<Field, Field> matches = new LinkedHashMap<>();
    match.forEach(
        (left, right) ->
            matches.put(
                scope.inputs().get(0).fields("a").get(left),
                scope.inputs().get(1).fields("b").get(right)));
    return matches;
  }

  private String on(NodeScope scope) {
    return matches(scope).entrySet().stream()
        .map(pair -> scope.equal(pair.getKey(), pair.getValue()))
        .collect(Collectors.joining(" and ", " on ", ""));
  }
}
