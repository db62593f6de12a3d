package io.sluice.core.target.upsert;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.Statements;
import io.sluice.core.target.TargetStrategy;
import io.sluice.spi.yaml.Section;

/** Inserts, updates and deletes rows by their key. */
public final class IncrementalUpdate implements TargetStrategy, Strategy.Reader {
  @Override
  public String keyword() {
    return "incremental_update";
  }

  @Override
  public Strategy read(Section step) {
    return this;
  }

  @Override
  public void check(LoadStep step, Strategy.Faults faults) {
    faults.refuse(
        step.clearTarget(),
        "'clear_target' is for the append strategies, not 'incremental_update'. To remove the rows that the input lacks, use 'delete_missing'.",
        "clear_target");
  }

  @Override
  public boolean matchesByKey() {
    return true;
  }

  @Override
  public Match classify(PlannedStep load) {
    return new KeyMatch(load);
  }

  @Override
  public Statements statements(JudgedRows delta) {
    return new Upserts(delta.load(), delta);
  }
}
