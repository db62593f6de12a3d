package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named set of rows in a mapping's flow.
 *
 * @param kind the key that makes it, such as {@code join}
 * @param inputs the nodes it reads, in the order written
 * @param repeatable as declared; null means what the operation gives
 * @param stage whether its output is stored for the run
 */
public record FlowNode(
    String name,
    String kind,
    List<Source.Flow> inputs,
    Operation operation,
    @Nullable Repeatable repeatable,
    boolean deterministic,
    boolean stage,
    Origin origin) {

  public FlowNode {
    inputs = List.copyOf(inputs);
  }
}
