package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads one entry of {@code flow}. */
final class FlowNodeReader {
  private static final long LARGEST_NUMBER = 999_999_999_999_999_999L;
  private static final List<String> TRAITS = List.of("repeatable", "deterministic", "stage");

  /** The key that makes a node of each kind, and the other keys that such a node takes. */
  private static final Map<String, List<String>> KINDS = kinds();

  private static final List<String> KEYS =
      Stream.of(
              KINDS.keySet().stream(),
              KINDS.values().stream().flatMap(List::stream),
              TRAITS.stream())
          .flatMap(keys -> keys)
          .distinct()
          .toList();

  private FlowNodeReader() {}

  private static Map<String, List<String>> kinds() {
    Map<String, List<String>> kinds = new LinkedHashMap<>();
    kinds.put(
        "file", Stream.concat(FileSourceReader.OPTIONS.stream(), Stream.of("optional")).toList());
    kinds.put("table", List.of("connection", "order_by", "optional"));
    kinds.put("query", List.of("connection", "order_by", "optional"));
    kinds.put("union", List.of());
    kinds.put("join", List.of("match", "type"));
    kinds.put("aggregate", List.of("from", "group_by"));
    kinds.put("rank", List.of("from", "group_by"));
    kinds.put("sort", List.of("from", "distinct"));
    for (String kind :
        List.of("filter", "expression", "route", "normalize", "mask", "sql", "procedure", "java")) {
      kinds.put(kind, List.of("from"));
    }
    kinds.put("sequence", List.of("from", "was"));
    // The spelling {lookup: {...}, dynamic: true} is as natural as the one inside the braces.
    kinds.put("lookup", List.of("from", "dynamic"));
    return kinds;
  }

  static FlowNode read(Value value, SourceReader sources) {
    String name = NameReader.label(value.key(), "flow node", value.origin());
    Section node = sources.section(value, KEYS);
    String kind = sources.kindOf(node, List.copyOf(KINDS.keySet()));
    List<String> options =
        kind.equals("file") || !KINDS.containsKey(kind)
            ? sources.optionsOf(node, kind)
            : KINDS.get(kind);
    node.allowOnly(
        Stream.of(List.of(kind), options, TRAITS).flatMap(List::stream).toList(),
        "the '" + kind + "' node '" + name + "'");
    return new FlowNode(
        name,
        kind,
        inputs(node, kind, options),
        operation(node, kind, sources),
        node.optional("repeatable", repeatable -> repeatable.keyword(Repeatable.class)),
        node.or("deterministic", Value::flag, true),
        node.flag("stage"),
        node.origin());
  }

  private static List<Source.Flow> inputs(Section node, String kind, List<String> options) {
    if (kind.equals("union") || kind.equals("join")) {
      List<Source.Flow> inputs = node.required(kind).oneOrMore(SourceReader::reference);
      if (kind.equals("join") && inputs.size() != 2) {
        throw node.required(kind)
            .invalid("takes two nodes, such as [a, b]. To join more, add another node.");
      }
      return inputs;
    }
    boolean isSource = !options.contains("from") || (kind.equals("java") && !node.has("from"));
    return isSource ? List.of() : List.of(SourceReader.reference(node.required("from")));
  }

  private static Operation operation(Section node, String kind, SourceReader sources) {
    Value value = node.required(kind);
    List<String> groupBy = node.or("group_by", NameReader::columns, List.of());
    return switch (kind) {
      case "union" -> new Operation.Union();
      case "filter" -> new Operation.Filter(value.sql());
      case "expression" -> new Operation.Expression(NameReader.bySomeColumns(value, Value::sql));
      case "procedure" -> new Operation.Procedure(NameReader.bySomeColumns(value, Value::sql));
      case "join" ->
          new Operation.Join(
              StepReader.match(node), node.keyword("type", Operation.JoinType.INNER));
      case "lookup" -> lookup(value, node.flag("dynamic"));
      case "aggregate" ->
          new Operation.Aggregate(NameReader.bySomeColumns(value, Value::sql), groupBy);
      case "rank" -> rank(value.section("by", "top"), groupBy);
      case "route" ->
          new Operation.Route(NameReader.bySomeColumns(value, FlowNodeReader::groupCondition));
      case "sort" -> new Operation.Sort(NameReader.order(value), node.flag("distinct"));
      case "sequence" -> sequence(value.section("column", "start"));
      case "normalize" -> normalize(value.section("columns", "name", "value"));
      case "mask" ->
          new Operation.Mask(
              NameReader.bySomeColumns(value, masking -> masking.keyword(Operation.Masking.class)));
      case "sql" -> new Operation.Query(value.sql());
      case "java" -> new Operation.Java(value.text());
      default ->
          new Operation.Read(
              sources.read(node, kind),
              node.or("order_by", NameReader::order, List.of()),
              node.or("optional", NameReader::columns, List.of()));
    };
  }

  private static Operation lookup(Value value, boolean dynamic) {
    Section lookup = value.section("table", "match", "where", "return", "dynamic", "required");
    boolean isDynamic = dynamic || lookup.flag("dynamic");
    if (isDynamic && lookup.flag("required")) {
      throw lookup
          .required("required")
          .invalid(
              "cannot go with 'dynamic', which expects rows that have no match yet. Remove one of them.");
    }
    return new Operation.TableLookup(
        lookup.required("table").text(),
        StepReader.match(lookup),
        lookup.optional("where", Value::sql),
        NameReader.someColumns(lookup.required("return")),
        isDynamic,
        lookup.flag("required"));
  }

  private static Operation rank(Section rank, List<String> groupBy) {
    return new Operation.Rank(
        NameReader.order(rank.required("by")),
        rank.required("top").whole(1, LARGEST_NUMBER),
        groupBy);
  }

  private static String groupCondition(Value group) {
    if (NameReader.label(group.key(), "route group", group.origin())
        .equals(Operation.Route.DEFAULT)) {
      throw group.invalid(
          "is the group of rows that match no condition. Give this group another name.");
    }
    return group.sql();
  }

  private static Operation sequence(Section sequence) {
    return new Operation.Sequence(
        sequence.required("column").text(),
        sequence.or("start", start -> start.whole(-LARGEST_NUMBER, LARGEST_NUMBER), 1L));
  }

  private static Operation normalize(Section normalize) {
    return new Operation.Normalize(
        NameReader.someColumns(normalize.required("columns")),
        normalize.required("name").text(),
        normalize.required("value").text());
  }
}
