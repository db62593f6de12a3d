package io.sluice.core.mapping;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a flow node gives the same rows in the same order on every run.
 *
 * @param deterministic whether at least the rows are the same, in whatever order
 * @param why the reason, as a clause for {@code plan} and for messages
 * @param brokenBy the node at fault, if it is not repeatable
 */
public record Repeatability(boolean deterministic, String why, @Nullable String brokenBy) {

  public boolean repeatable() {
    return brokenBy == null;
  }

  /** {@code repeatable}, {@code not repeatable} or {@code not deterministic}. */
  public String label() {
    if (repeatable()) {
      return "repeatable";
    }
    return deterministic ? "not repeatable" : "not deterministic";
  }

  String mends() {
    return deterministic
        ? "Add 'stage: true' to '"
            + brokenBy
            + "', or put a distinct sort after it ({from: "
            + brokenBy
            + ", sort: [columns], distinct: true}), which also drops real duplicates."
        : "Add 'stage: true' to '"
            + brokenBy
            + "'. A distinct sort does not mend a node that is not deterministic.";
  }

  /** The label of {@code node}, given those of its inputs. */
  static Repeatability of(FlowNode node, List<Repeatability> inputs) {
    String name = node.name();
    if (node.stage()) {
      return kept("it is staged for the run");
    }
    if (!node.deterministic()) {
      return new Repeatability(false, "node '" + name + "' is declared not deterministic", name);
    }
    if (node.operation() instanceof Operation.Mask mask
        && mask.columns().containsValue(Operation.Masking.RANDOM)) {
      return new Repeatability(
          false, "node '" + name + "' masks at random, so it is not deterministic", name);
    }
    Optional<Repeatability> unmendable =
        inputs.stream().filter(input -> !input.deterministic).findFirst();
    if (unmendable.isPresent()) {
      return unmendable.get();
    }
    Repeatable declared = node.repeatable();
    if (declared == Repeatable.NEVER) {
      return new Repeatability(true, "node '" + name + "' is declared 'repeatable: never'", name);
    }
    if (declared == Repeatable.ALWAYS) {
      return kept("it is declared 'repeatable: always'");
    }
    Optional<Repeatability> own = declared == null ? regardlessOfInputs(node) : Optional.empty();
    return own.or(() -> inputs.stream().filter(input -> !input.repeatable()).findFirst())
        .orElse(
            kept(
                inputs.isEmpty()
                    ? "it is taken to give its rows in a fixed order"
                    : "it follows its input, which is repeatable"));
  }

  private static Optional<Repeatability> regardlessOfInputs(FlowNode node) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Union) {
      return Optional.of(
          new Repeatability(
              true, "node '" + node.name() + "' is a union, which promises no order", node.name()));
    }
    if (operation instanceof Operation.Read read) {
      return Optional.of(
          kept(read.source().isText() ? "a file has its own order" : "it is staged for the run"));
    }
    boolean ordersAllRows =
        operation instanceof Operation.Aggregate
            || operation instanceof Operation.Rank
            || operation instanceof Operation.Sequence
            || (operation instanceof Operation.Sort sort && sort.distinct())
            || (operation instanceof Operation.TableLookup lookup && lookup.dynamic());
    return ordersAllRows
        ? Optional.of(kept("it puts its rows in an order that leaves no ties"))
        : Optional.empty();
  }

  private static Repeatability kept(String why) {
    return new Repeatability(true, why, null);
  }
}
