package io.sluice.core.target.append;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.check.Verdict;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.Statements;
import io.sluice.core.target.TargetStrategy;
import io.sluice.spi.yaml.Section;

/** Inserts the valid rows, and moves the others to the error stack. */
public class ControlAppend implements TargetStrategy, Strategy.Reader {
  @Override
  public String keyword() {
    return "control_append";
  }

  @Override
  public Strategy read(Section step) {
    return this;
  }

  @Override
  public void check(LoadStep step, Strategy.Faults faults) {
    String needs =
        "'%s' needs 'strategy: incremental_update', not '"
            + keyword()
            + "'. Change the strategy, or remove the option.";
    faults.refuse(!step.insertOnly().isEmpty(), needs.formatted("insert_only"), "insert_only");
    faults.refuse(
        !step.ignoreChanges().isEmpty(), needs.formatted("ignore_changes"), "ignore_changes");
    faults.refuse(step.deleteWhen() != null, needs.formatted("delete_when"), "delete_when");
    faults.refuse(step.deleteMissing(), needs.formatted("delete_missing"), "delete_missing");
    faults.refuse(
        step.errors().semanticKey() != null,
        needs.formatted("semantic_key"),
        "errors",
        "semantic_key");
  }

  @Override
  public boolean matchesByKey() {
    return false;
  }

  @Override
  public Match classify(PlannedStep load) {
    return new Match() {
      @Override
      public Verdict usual() {
        return Verdict.INSERT;
      }

      @Override
      public String action() {
        return Verdict.INSERT.letter(load.conversions());
      }
    };
  }

  @Override
  public Statements statements(JudgedRows delta) {
    return delta.load().step().file() == null
        ? new Inserts(delta.load(), delta)
        : new ExportedRows(delta);
  }
}
