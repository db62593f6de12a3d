package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Parses YAML into {@link Value}s. Aliases and merge keys are expanded, and no scalar is given a
 * type: what {@code no} or {@code 007} means is up to the key that holds it.
 */
final class YamlDocument {
  static final int MAX_LENGTH = 1_000_000;
  private static final int MAX_DEPTH = 30;
  private static final int MAX_VALUES = 100_000;
  private static final int MAX_EXPANDED_LENGTH = 10 * MAX_LENGTH;
  private static final String QUOTING =
      "Check the indentation (spaces, not tabs), and put quotes around a value that has ': ' or ' #' in it, that starts with a symbol, or that has a comma or braces inside { } or [ ].";

  private final String file;
  private final boolean holdsSecrets;
  private int values;
  private long expandedLength;

  private YamlDocument(String file, boolean holdsSecrets) {
    this.file = file;
    this.holdsSecrets = holdsSecrets;
  }

  static Value parse(String file, String text) {
    return new YamlDocument(file, false).root(text);
  }

  /** Messages quote nothing of text that does not parse, since it may be part of a password. */
  static Value parseWithSecrets(String file, String text) {
    return new YamlDocument(file, true).root(text);
  }

  static SluiceException tooLong(String file) {
    return new Origin(file, 1)
        .invalid(
            "The file is larger than the limit of 1 MB. Split it, or move long SQL into the database.");
  }

  private Value root(String text) {
    if (text.length() > MAX_LENGTH) {
      throw tooLong(file);
    }
    Node root = compose(text);
    if (root == null) {
      return Value.map("", new Origin(file, 1), Map.of());
    }
    return convert(root, "", line(root), 0);
  }

  private @Nullable Node compose(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_VALUES);
    StreamReader reader = new StreamReader(text);
    try {
      return new Composer(new ParserImpl(reader, options), new Resolver(), options).getSingleNode();
    } catch (MarkedYAMLException e) {
      throw syntaxError(e);
    } catch (ReaderException e) {
      long line =
          1
              + text.codePoints()
                  .takeWhile(c -> c != e.getCodePoint())
                  .filter(c -> c == '\n')
                  .count();
      throw new Origin(file, (int) line)
          .invalid(
              "YAML does not allow the control character on this line. Remove it, and save the file as UTF-8.");
    } catch (YAMLException e) {
      throw new Origin(file, reader.getLine() + 1)
          .invalid("This YAML cannot be read: " + e.getMessage() + ". Simplify it.");
    }
  }

  private SluiceException syntaxError(MarkedYAMLException e) {
    Mark problem = e.getProblemMark();
    Mark context = e.getContextMark();
    int line = problem == null ? 1 : problem.getLine() + 1;
    String detail = holdsSecrets ? "" : ": " + e.getProblem();
    if (context != null && context.getLine() + 1 != line) {
      detail += " (in what starts on line " + (context.getLine() + 1) + ")";
    }
    return new Origin(file, line).invalid("This is not valid YAML" + detail + ". " + QUOTING);
  }

  private Value convert(Node node, String label, int line, int depth) {
    Origin here = new Origin(file, line);
    if (depth > MAX_DEPTH || ++values > MAX_VALUES || expandedLength > MAX_EXPANDED_LENGTH) {
      throw here.invalid(
          "With its aliases expanded, the file passes the limit of %d values, %d levels or 10 MB. Split it, and check that no alias refers to itself."
              .formatted(MAX_VALUES, MAX_DEPTH));
    }
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw here.invalid("YAML reads a value that starts with '!' as a tag. Put quotes around it.");
    }
    if (node instanceof ScalarNode scalar) {
      expandedLength += scalar.getValue().length();
      return Value.scalar(label, here, scalar.getValue(), scalar.getTag().equals(Tag.NULL));
    }
    if (node instanceof SequenceNode sequence) {
      List<Value> items = new ArrayList<>();
      for (Node item : sequence.getValue()) {
        items.add(convert(item, label, line(item), depth + 1));
      }
      return Value.list(label, here, items);
    }
    return Value.map(label, here, entries((MappingNode) node, depth));
  }

  private Map<String, Value> entries(MappingNode map, int depth) {
    Map<String, Value> entries = new LinkedHashMap<>();
    Map<String, Integer> ownLines = new HashMap<>();
    for (NodeTuple entry : map.getValue()) {
      int line = line(entry.getKeyNode());
      Origin here = new Origin(file, line);
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw here.invalid("A key must be a plain name. " + QUOTING);
      }
      if (isStray(map, entry)) {
        String what = holdsSecrets ? "A key" : "'" + key.getValue() + "'";
        throw here.invalid(
            what
                + " has no value. Inside { }, put a space after each colon, and quotes around a value that has a comma.");
      }
      Integer first = ownLines.putIfAbsent(key.getValue(), line);
      if (first != null) {
        throw here.invalid(
            "'%s' is given twice, here and on line %d. Remove one."
                .formatted(key.getValue(), first));
      }
      Value value = convert(entry.getValueNode(), key.getValue(), line, depth + 1);
      if (key.getTag().equals(Tag.MERGE)) {
        value.items().forEach(merged -> merged.entries().forEach(entries::putIfAbsent));
      } else {
        entries.put(key.getValue(), value);
      }
    }
    return entries;
  }

  /**
   * The tail that a comma cuts from an unquoted value: {@code {a: decimal(9,2)}} has a key "2)".
   */
  private static boolean isStray(MappingNode map, NodeTuple entry) {
    return map.getFlowStyle() == FlowStyle.FLOW
        && entry.getValueNode() instanceof ScalarNode value
        && value.isPlain()
        && value.getValue().isEmpty();
  }

  private static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
