package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.sql.Lexicon;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All rows of all inputs, by column name. */
record UnionNode() implements Node {

  static final NodeKind KIND =
      new NodeKind(
          "union", List.of(), node -> NodeKind.inputsUnder(node, "union"), node -> new UnionNode());

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.unordered(node, "is a union, which promises no order"));
  }

  @Override
  public Order order(@Nullable Lexicon lexicon) {
    return Order.NONE;
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public boolean takesBadRows() {
    return true;
  }

  @Override
  public Select select(NodeScope scope) {
    Map<String, List<Field>> byName = new LinkedHashMap<>();
    List<Map<String, Field>> ofInputs = new ArrayList<>();
    for (Relation input : scope.inputs()) {
      Map<String, Field> fields = underNames(input.fields("i"), byName.keySet());
      fields.forEach(
          (name, field) -> byName.computeIfAbsent(name, key -> new ArrayList<>()).add(field));
      ofInputs.add(fields);
    }
    Conversions conversions = scope.conversions();
    List<Tag> tags = scope.inputs().stream().flatMap(input -> input.tags().stream()).toList();
    List<Select> parts = new ArrayList<>();
    for (Relation input : scope.inputs()) {
      Selections part = new Selections();
      for (List<Field> namesakes : byName.values()) {
        Field first = namesakes.get(0);
        Field none = new Field(first.name(), first.type(), conversions.nullOf(first.type()));
        Field field = ofInputs.get(parts.size()).getOrDefault(first.name(), none);
        part.add(first.name(), scope.sharingColumn(namesakes).apply(field));
      }
      tags.forEach(tag -> part.tag(tag, input.tag(tag, "i", conversions)));
      parts.add(part.tag(Tag.FROM, String.valueOf(parts.size())).at("i.sl_row", input.as("i")));
    }
    Relation all =
        Select.union(parts)
            .view(
                byName.values().stream()
                    .map(namesakes -> new Column(namesakes.get(0).name(), namesakes.get(0).type()))
                    .toList());
    return all.fields("u")
        .selections()
        .untag(Tag.FROM)
        .numbered("u.sl_from, u.sl_row", all.as("u"));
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
}
