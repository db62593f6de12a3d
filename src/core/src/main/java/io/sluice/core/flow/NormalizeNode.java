package io.sluice.core.flow;

import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.spi.yaml.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One row for each of {@code columns}: its name in {@code name}, its value in {@code value}. */
record NormalizeNode(List<String> columns, String name, String value) implements Node {

  static final NodeKind KIND =
      NodeKind.from(
          "normalize",
          node -> read(node.required("normalize").section("columns", "name", "value")));

  private static NormalizeNode read(Section normalize) {
    return new NormalizeNode(
        NameReader.someColumns(normalize.required("columns")),
        normalize.required("name").text(),
        normalize.required("value").text());
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    if (Lineage.isAmong(List.of(value), column)) {
      return columns;
    }
    return Lineage.isAmong(List.of(name), column) || Lineage.isAmong(columns, column)
        ? List.of()
        : List.of(column);
  }

  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    List<Field> turned = input.get(columns);
    Function<Field, String> shared = scope.sharingColumn(turned);
    List<Select> parts = new ArrayList<>();
    for (Field field : turned) {
      parts.add(
          input
              .without(turned)
              .selections()
              .add(name, scope.conversions().literal(field.name(), scope.conversions().text()))
              .add(value, shared.apply(field))
              .at(
                  "(i.sl_row - 1) * " + turned.size() + " + " + (parts.size() + 1),
                  scope.input().as("i")));
    }
    return Select.union(parts);
  }
}
