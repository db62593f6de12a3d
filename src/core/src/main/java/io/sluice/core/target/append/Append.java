package io.sluice.core.target.append;

import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.ErrorPolicy;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;

/** Inserts every row, all or nothing. */
public final class Append extends ControlAppend {
  @Override
  public String keyword() {
    return "append";
  }

  @Override
  public boolean hasErrorStack() {
    return false;
  }

  @Override
  public void check(LoadStep step, Strategy.Faults faults) {
    super.check(step, faults);
    String reason =
        " is invalid with 'strategy: append', which inserts every row in one transaction and has no error stack. Use 'control_append', or remove the option.";
    ErrorPolicy policy = step.errors().policy();
    faults.refuse(
        policy.loadsValidRows(),
        "'policy: "
            + policy.keyword()
            + "'"
            + reason
            + " 'append' allows 'fail_fast' and 'fail_and_trace'.",
        "errors",
        "policy");
    faults.refuse(!step.errors().unit().isEmpty(), "'unit'" + reason, "errors", "unit");
    faults.refuse(step.errors().recycle(), "'recycle'" + reason, "errors", "recycle");
    faults.refuse(
        step.duplicates() == Duplicates.LAST, "'duplicates: last'" + reason, "duplicates");
    faults.refuse(
        step.recovery().resumes(), "The 'recovery' strategy 'resume'" + reason, "recovery");
  }
}
