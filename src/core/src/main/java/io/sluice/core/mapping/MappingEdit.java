package io.sluice.core.mapping;

import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/**
 * A run's mapping with some of the edits that its file has had since. Parts are named as users read
 * them: {@code step 'a'}, {@code node 'b'}, {@code pre}, {@code post 1}.
 *
 * @param taken the parts that are now as in the file
 * @param left the parts in which it still differs from the file
 */
public record MappingEdit(Mapping mapping, Set<String> taken, Set<String> left) {
  private static final String ORDER = "the order of the steps";

  /** Takes from the file those of the {@code editable} parts that it has. */
  public static MappingEdit of(Mapping run, Mapping file, Set<String> editable) {
    Map<String, Object> parts = partsOf(run);
    Map<String, Object> edited = partsOf(file);
    Set<String> taken = new TreeSet<>();
    Set<String> left = new TreeSet<>();
    for (String part : Stream.concat(parts.keySet().stream(), edited.keySet().stream()).toList()) {
      if (!Objects.equals(parts.get(part), edited.get(part))) {
        (editable.contains(part) && edited.containsKey(part) ? taken : left).add(part);
      }
    }
    if (left.isEmpty() && !stepNames(run).equals(stepNames(file))) {
      left.add(ORDER);
    }
    if (taken.isEmpty() || left.isEmpty()) {
      return new MappingEdit(taken.isEmpty() ? run : file, taken, left);
    }
    taken.forEach(part -> parts.put(part, edited.get(part)));
    return new MappingEdit(MappingReader.reread(run.name(), textOf(parts)), taken, left);
  }

  public static String step(String name) {
    return "step '" + name + "'";
  }

  public static String node(String name) {
    return "node '" + name + "'";
  }

  private static List<String> stepNames(Mapping mapping) {
    return mapping.steps().stream().map(Step::name).toList();
  }

  /** Triggers have no bearing on a run that has started. */
  private static Map<String, Object> partsOf(Mapping mapping) {
    Map<String, Object> parts = new LinkedHashMap<>();
    Repetition.writtenOut(
            YamlDocument.parse(mapping.origin().file(), mapping.text()), mapping.text())
        .entries()
        .forEach(
            (key, value) -> {
              if (value.isNull() || key.equals("triggers")) {
                return;
              }
              switch (key) {
                case "steps" ->
                    value
                        .items()
                        .forEach(
                            item ->
                                parts.put(
                                    step(Objects.requireNonNull(item.entries().get("name")).text()),
                                    plain(item)));
                case "post" ->
                    IntStream.range(0, value.items().size())
                        .forEach(i -> parts.put("post " + (i + 1), plain(value.items().get(i))));
                case "flow" ->
                    value.entries().forEach((name, node) -> parts.put(node(name), plain(node)));
                default -> parts.put(key, plain(value));
              }
            });
    return parts;
  }

  private static String textOf(Map<String, Object> parts) {
    Map<String, Object> document = new LinkedHashMap<>();
    Map<String, Object> flow = new LinkedHashMap<>();
    List<Object> steps = new ArrayList<>();
    List<Object> post = new ArrayList<>();
    parts.forEach(
        (part, value) -> {
          if (part.startsWith("step ")) {
            document.put("steps", steps);
            steps.add(value);
          } else if (part.startsWith("post ")) {
            document.put("post", post);
            post.add(value);
          } else if (part.startsWith("node ")) {
            document.put("flow", flow);
            flow.put(part.substring(part.indexOf('\'') + 1, part.length() - 1), value);
          } else {
            document.put(part, value);
          }
        });
    DumperOptions options = new DumperOptions();
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(new WithNulls(options), options).dump(document);
  }

  /** Maps, lists and text, which compare by content, however they were laid out. */
  private static Object plain(Value value) {
    if (value.isMap()) {
      return value.byKey(MappingEdit::plain);
    }
    if (value.isList()) {
      return new ArrayList<>(value.each(MappingEdit::plain));
    }
    return value.isNull() ? new Null(value.raw()) : value.raw();
  }

  /** A null keeps its spelling, which some keys read as text. */
  private record Null(String spelling) {}

  private static final class WithNulls extends Representer {
    WithNulls(DumperOptions options) {
      super(options);
      representers.put(Null.class, value -> representScalar(Tag.NULL, ((Null) value).spelling()));
    }
  }
}
