package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Reads one entry of {@code flow}: what all nodes have, and the rest through its kind. */
final class FlowNodeReader {

  private static final List<String> TRAITS = List.of("repeatable", "deterministic", "stage");
  private static final List<String> SOURCES = List.of("file", "table", "query");
  private static final List<String> OF_DATABASES = List.of("connection", "order_by", "optional");

  private static final NodeKinds KINDS =
      ServiceLoader.load(NodeKinds.class, NodeKinds.class.getClassLoader())
          .findFirst()
          .orElseThrow();

  private FlowNodeReader() {}

  static FlowNode read(Value value, SourceReader sources) {
    String name = NameReader.label(value.key(), "flow node", value.origin());
    List<String> makers =
        Stream.concat(SOURCES.stream(), KINDS.all().stream().map(NodeKind::key)).toList();
    List<String> options = KINDS.all().stream().flatMap(kind -> kind.options().stream()).toList();
    Section node =
        sources.section(
            value, joined(makers, FileSourceReader.OPTIONS, OF_DATABASES, options, TRAITS));
    String key = sources.kindOf(node, makers);
    NodeKind kind =
        KINDS.all().stream()
            .filter(known -> known.key().equals(key))
            .findFirst()
            .orElseGet(() -> source(key, node, sources));
    node.allowOnly(
        joined(List.of(key), kind.options(), TRAITS), "the '" + key + "' node '" + name + "'");
    return new FlowNode(
        name,
        key,
        kind.inputs().apply(node),
        kind.operation().apply(node),
        node.optional("repeatable", repeatable -> repeatable.keyword(Repeatable.class)),
        node.or("deterministic", Value::flag, true),
        node.flag("stage"),
        node.origin());
  }

  private static NodeKind source(String key, Section node, SourceReader sources) {
    return new NodeKind(
        key,
        key.equals("table") || key.equals("query") ? OF_DATABASES : sources.optionsOf(node, key),
        written -> List.of(),
        written -> KINDS.reading(sources.read(written, key), written));
  }

  @SafeVarargs
  private static List<String> joined(List<String>... lists) {
    List<String> all = new ArrayList<>();
    for (List<String> list : lists) {
      all.addAll(list);
    }
    return all;
  }
}
