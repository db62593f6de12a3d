package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Section;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row for each group, with the group's rows as an XML document.
 *
 * @param columns those that each row shows, in order; empty for all that do not form the groups
 */
record XmlNode(
    String column,
    String root,
    String row,
    List<String> columns,
    List<String> attributes,
    List<String> groupBy,
    List<Ordering> orderBy)
    implements GroupingNode {

  static final NodeKind KIND = NodeKind.from("xml", XmlNode::read, "group_by", "order_by");

  private static XmlNode read(Section node) {
    Section xml = node.required("xml").section("column", "root", "row", "columns", "attributes");
    return new XmlNode(
        xml.required("column").text(),
        XmlDocument.name(xml.required("root")),
        XmlDocument.name(xml.required("row")),
        xml.or("columns", NameReader::someColumns, List.of()),
        xml.or("attributes", NameReader::columns, List.of()),
        GroupingNode.groupBy(node),
        node.or("order_by", NameReader::order, List.of()));
  }

  @Override
  public Map<String, List<String>> made() {
    return Map.of(column, Stream.of(groupBy, attributes, columns).flatMap(List::stream).toList());
  }

  @Override
  public boolean isOpaque() {
    return columns.isEmpty();
  }

  @Override
  public List<String> handedOn(String name, Source.Flow input, Lexicon lexicon) {
    return Lineage.isAmong(groupBy, name) ? List.of(name) : List.of();
  }

  @Override
  public OrderedColumns.Uses ordered(Session session) {
    return OrderedColumns.Uses.of(orderBy);
  }

  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    List<Field> keys = input.get(groupBy);
    List<Field> marked = input.get(attributes);
    List<Field> elements = columns.isEmpty() ? input.without(keys).all() : input.get(columns);
    XmlDocument document =
        new XmlDocument(root, keys, row, marked, new Fields(elements).without(marked).all());
    String query = rows(scope, input, document.fields());
    List<Column> texts = List.of(new Column(column, scope.conversions().text()));
    NodeRun run = scope.run();
    Relation documents =
        run == null
            ? Relation.empty(scope.conversions(), texts, List.of(Tag.FROM))
            : run.load(
                "documents",
                texts,
                List.of(Tag.FROM),
                Durability.FAST,
                sink -> run.stream(query, rows -> write(rows.iterator(), document, sink)));
    return new Fields(keys)
        .selections()
        .add(column, "d.c1")
        .at(
            "d.sl_row",
            "%s join %s on i.sl_row = d.sl_from"
                .formatted(documents.as("d"), scope.input().as("i")));
  }

  /** Gives each row's group, its number and its texts. The database says which keys are equal. */
  private String rows(NodeScope scope, Fields input, List<Field> shown) {
    String group =
        groupBy.isEmpty()
            ? "1"
            : "dense_rank() over (order by %s)"
                .formatted(Sql.list(scope.order().by(groupOrder(), input)));
    List<String> order = scope.order().by(orderBy, input);
    order.add(scope.repeatableOrder(input, "i.sl_row"));
    return "select %s as sl_group, i.sl_row, %s from %s order by sl_group, %s"
        .formatted(group, scope.texts(shown), scope.input().as("i"), Sql.list(order));
  }

  /** Holds one document at a time. */
  private static void write(
      Iterator<List<@Nullable String>> rows,
      XmlDocument document,
      Consumer<@Nullable String[]> sink) {
    List<@Nullable String> next = rows.hasNext() ? rows.next() : null;
    while (next != null) {
      List<@Nullable String> first = next;
      document.begin(first.subList(2, first.size()));
      while (next != null && Objects.equals(next.get(0), first.get(0))) {
        document.add(next.subList(2, next.size()));
        next = rows.hasNext() ? rows.next() : null;
      }
      sink.accept(new String[] {document.end(), first.get(1)});
    }
  }
}
