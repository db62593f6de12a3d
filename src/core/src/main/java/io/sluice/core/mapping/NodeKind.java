package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How one kind of flow node is written.
 *
 * @param key the key that makes such a node
 * @param options the other keys that it takes
 */
public record NodeKind(
    String key,
    List<String> options,
    Function<Section, List<Source.Flow>> inputs,
    Function<Section, Operation> operation) {

  /** A node that reads the one under {@code from}. */
  public static NodeKind from(
      String key, Function<Section, Operation> operation, String... options) {
    return new NodeKind(
        key,
        Stream.concat(Stream.of("from"), Stream.of(options)).toList(),
        node -> inputsUnder(node, "from"),
        operation);
  }

  /** The nodes that a key names. Only {@code from} takes no list. */
  public static List<Source.Flow> inputsUnder(Section node, String key) {
    return key.equals("from")
        ? List.of(SourceReader.reference(node.required(key)))
        : node.required(key).oneOrMore(SourceReader::reference);
  }
}
