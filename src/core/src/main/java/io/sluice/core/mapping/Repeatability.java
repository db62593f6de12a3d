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

  public static final Repeatability STAGED = kept("it is staged for the run");
  public static final Repeatability WITHOUT_TIES =
      kept("it puts its rows in an order that leaves no ties");

  public static Repeatability kept(String why) {
    return new Repeatability(true, why, null);
  }

  /** Of a node that gives the same rows, but in any order. {@code how} says what it does. */
  public static Repeatability unordered(String node, String how) {
    return new Repeatability(true, "node '" + node + "' " + how, node);
  }

  /** Of a node that may give other rows for the same input. {@code how} says what it does. */
  public static Repeatability byChance(String node, String how) {
    return new Repeatability(
        false, "node '" + node + "' " + how + ", so it is not deterministic", node);
  }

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
      return STAGED;
    }
    if (!node.deterministic()) {
      return new Repeatability(false, "node '" + name + "' is declared not deterministic", name);
    }
    Optional<Repeatability> own = node.operation().repeatability(name);
    if (own.filter(label -> !label.deterministic).isPresent()) {
      return own.get();
    }
    Optional<Repeatability> unmendable =
        inputs.stream().filter(input -> !input.deterministic).findFirst();
    if (unmendable.isPresent()) {
      return unmendable.get();
    }
    Repeatable declared = node.repeatable();
    if (declared == Repeatable.NEVER) {
      return unordered(name, "is declared 'repeatable: never'");
    }
    if (declared == Repeatable.ALWAYS) {
      return kept("it is declared 'repeatable: always'");
    }
    return own.filter(label -> declared == null)
        .or(() -> inputs.stream().filter(input -> !input.repeatable()).findFirst())
        .orElse(
            kept(
                inputs.isEmpty()
                    ? "it is taken to give its rows in a fixed order"
                    : "it follows its input, which is repeatable"));
  }
}
