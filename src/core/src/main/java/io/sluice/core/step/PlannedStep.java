package io.sluice.core.step;

import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.Workspace;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Texts;
import io.sluice.core.plan.Unit;
import java.util.List;
import java.util.Optional;

/**
 * One execution of a load step, as its SQL sees it: what was asked, the plan, and its scratch
 * tables.
 */
public record PlannedStep(
    Database database, RunDefinition run, LoadStep step, LoadPlan plan, Scratch scratch) {

  public Dialect dialect() {
    return database.dialect();
  }

  public Syntax syntax() {
    return dialect().syntax();
  }

  public Texts texts() {
    return new Texts(dialect());
  }

  /** The SQL from which to read the target's rows. */
  public String target() {
    return syntax().table(plan.targetRows());
  }

  /** A scratch table of this execution. */
  public WorkTable table(String purpose) {
    return new WorkTable(
        scratch.table(database, purpose),
        dialect(),
        resumes() ? Workspace.Durability.LOGGED : Workspace.Durability.FAST);
  }

  /** The same load, with scratch tables of its own for rows of the error stack. */
  public PlannedStep aside(String purpose) {
    return new PlannedStep(
        database, run, step, plan.withBare(false), new Scratch(scratch.prefix() + purpose + "_"));
  }

  public boolean incremental() {
    return step.strategy() == Strategy.INCREMENTAL_UPDATE;
  }

  public boolean replays() {
    return run.request().mode().replays();
  }

  public boolean isDryRun() {
    return run.request().mode().isDry();
  }

  public boolean resumes() {
    return step.recovery().resumes() && !isDryRun();
  }

  public boolean clears() {
    return step.clearTarget() && !replays();
  }

  public boolean deletesMissing() {
    return step.deleteMissing() && !replays();
  }

  public boolean takesUpOpenRows() {
    return step.errors().recycle() || replays();
  }

  public boolean hasSemanticKey() {
    return step.errors().semanticKey() != null;
  }

  /** By what rows load together or not at all. */
  public Optional<Unit> unit() {
    return Optional.ofNullable(plan.keys().unit());
  }

  /** Whether several rows may have one update key, and the last valid one wins. */
  public boolean lastWins() {
    return step.duplicates() == Duplicates.LAST || hasSemanticKey();
  }

  /** Whether it reads new rows and checks them, so that earlier fixes and discards bear on them. */
  public boolean checksNewRows() {
    return step.strategy() != Strategy.APPEND && !replays();
  }

  /** Whether a new row can take an open one's place. A keyless append's is one more row. */
  public boolean replacesOpenRows() {
    return checksNewRows() && (!plan.keys().isEmpty() || step.clearTarget());
  }

  /** The input columns that {@code order_by} names. */
  public List<String> orderColumns() {
    return step.orderBy().stream()
        .flatMap(ordering -> plan.inputColumn(ordering.column()).stream())
        .toList();
  }

  public Optional<ErrorStack> errorStack(Session session) {
    return ErrorStack.find(session, run.mapping(), step.name());
  }

  /** The condition for this step's rows in a table of the work schema. */
  public String isThisStep() {
    return "mapping = %s and step_name = %s"
        .formatted(syntax().text(run.mapping()), syntax().text(step.name()));
  }

  /** The mapping's and the step's name, as values to insert. */
  public String thisStep() {
    return syntax().text(run.mapping()) + ", " + syntax().text(step.name());
  }

  public String runId() {
    return syntax().text(run.runId());
  }

  public String noNumber() {
    return dialect().conversions().nullOf(dialect().conversions().bigint());
  }
}
