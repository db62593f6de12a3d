package io.sluice.core.step;

import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;

/** What a step's options come to in one run. A replay, for one, clears nothing. */
public interface StepMode {
  RunDefinition run();

  LoadStep step();

  default Strategy strategy() {
    return step().strategy();
  }

  default boolean replays() {
    return run().request().mode().replays();
  }

  default boolean isDryRun() {
    return run().request().mode().isDry();
  }

  default boolean resumes() {
    return step().recovery().resumes() && !isDryRun();
  }

  default boolean clears() {
    return step().clearTarget() && !replays();
  }

  default boolean deletesMissing() {
    return step().deleteMissing() && !replays();
  }

  /**
   * Whether the open rows that a full extract lacks are obsolete. In a history they are earlier
   * versions.
   */
  default boolean outdatesMissing() {
    return deletesMissing() && strategy().time().isEmpty();
  }

  default boolean takesUpOpenRows() {
    return step().errors().recycle() || replays();
  }

  default boolean hasSemanticKey() {
    return step().errors().semanticKey() != null;
  }

  /** Whether several rows may have one update key, and the last valid one wins. */
  default boolean lastWins() {
    return step().duplicates() == Duplicates.LAST || hasSemanticKey();
  }

  /** Whether it reads new rows and checks them, so that earlier fixes and discards bear on them. */
  default boolean checksNewRows() {
    return strategy().hasErrorStack() && !replays();
  }
}
