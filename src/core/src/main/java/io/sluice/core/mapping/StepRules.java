package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the options of a load step that contradict each other, or that would have no effect. */
final class StepRules {
  private final LoadStep step;
  private final FlowGraph flow;
  private final List<String> faults = new ArrayList<>();

  private StepRules(LoadStep step, FlowGraph flow) {
    this.step = step;
    this.flow = flow;
  }

  /** Reports all of the step's faults at once, one a line. */
  static void check(LoadStep step, FlowGraph flow) {
    if (step.source() instanceof Source.Flow reference) {
      flow.checkReference(
          reference, "Step '" + step.name() + "'", step.origin().at("source", "flow"));
    }
    StepRules rules = new StepRules(step, flow);
    step.upkeep().check(step, rules::refuse);
    rules.partitions();
    if (step.file() != null) {
      step.file().check(step, rules.readsOnce(), rules::refuse);
      rules.report();
    }
    step.strategy().check(step, rules::refuse);
    rules.removal();
    rules.order();
    rules.errors();
    rules.recovery();
    rules.report();
  }

  private void report() {
    if (!faults.isEmpty()) {
      throw SluiceException.invalid(String.join("\n", faults));
    }
  }

  private boolean readsOnce() {
    return step.source().isReadOnce() || !flow.readOnce(step.source()).isEmpty();
  }

  private void removal() {
    refuse(
        step.allowEmpty() && !step.clearTarget(),
        "'allow_empty' only applies with 'clear_target: true'. Remove it.",
        "allow_empty");
    refuse(
        written("max_delete") && !step.deleteMissing(),
        "'max_delete' only applies with 'delete_missing: true'. Remove it.",
        "max_delete");
    boolean watermark = step.watermark() != null;
    boolean fromDatabase = step.source().isDatabase();
    refuse(
        watermark && !fromDatabase,
        "'watermark' needs a 'table' or 'query' source, not a 'file' or 'flow'. To pass over files that are already loaded, use 'once: true'. A web service has its 'watermark' within the source.",
        "watermark");
    if (step.clearTarget() || step.deleteMissing()) {
      String reason =
          " is invalid with '"
              + (step.clearTarget() ? "clear_target" : "delete_missing")
              + "', which would remove the rows that are not read again. Remove one of the two.";
      refuse(watermark, "'watermark'" + reason, "watermark");
      refuse(
          readsOnce(),
          "'once', or a source that goes on from a position," + reason,
          "source",
          "once");
    }
  }

  private void partitions() {
    Optional.ofNullable(step.partitions())
        .map(partitions -> partitions.faultWith(step.source()))
        .ifPresent(fault -> refuse(true, fault, "partitions"));
  }

  private void order() {
    if (!step.orderBy().isEmpty() || flow.hasOrder(step.source())) {
      return;
    }
    String reason =
        " needs an order, and the rows of this source have none. Add 'order_by: [input columns]' to the step.";
    refuse(step.duplicates() == Duplicates.LAST, "'duplicates: last'" + reason, "duplicates");
    refuse(
        step.errors().semanticKey() != null, "'semantic_key'" + reason, "errors", "semantic_key");
  }

  private void errors() {
    ErrorHandling errors = step.errors();
    refuse(
        step.onFailure() == OnFailure.SUSPEND && errors.policy() == ErrorPolicy.LOAD_AND_FAIL,
        "'on_failure: suspend' is invalid with 'policy: load_and_fail': trying again would load its rows twice. Use 'stop' or 'continue', or 'fail_and_trace'.",
        "on_failure");
  }

  private void recovery() {
    if (!step.recovery().resumes()) {
      return;
    }
    String reason =
        " is invalid with the 'recovery' strategy 'resume', because it needs the whole write in one transaction. Remove it, or use 'restart'.";
    refuse(step.clearTarget(), "'clear_target'" + reason, "clear_target");
    refuse(step.bulk(), "'bulk'" + reason, "bulk");
    if (step.source() instanceof Source.Flow reference) {
      Repeatability label = flow.repeatability(reference.node());
      refuse(
          !label.repeatable(),
          "The 'recovery' strategy 'resume' needs repeatable input, and '"
              + reference
              + "' is not: "
              + label.why()
              + ". "
              + label.mends(),
          "recovery");
    }
  }

  private boolean written(String key) {
    return step.origin().children().containsKey(key);
  }

  private void refuse(boolean broken, String message, Object... path) {
    if (broken) {
      faults.add(step.origin().at(path) + ": Step '" + step.name() + "': " + message);
    }
  }
}
