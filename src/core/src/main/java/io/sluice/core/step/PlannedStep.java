package io.sluice.core.step;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.Workspace;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.FileShape;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Texts;
import io.sluice.core.plan.Transform;
import io.sluice.core.plan.Unit;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * One execution of a load step, as its SQL sees it: what was asked, the plan, and its scratch
 * tables.
 */
public record PlannedStep(
    Database database, RunDefinition run, LoadStep step, LoadPlan plan, Scratch scratch)
    implements StepMode {

  public Dialect dialect() {
    return database.dialect();
  }

  public Syntax syntax() {
    return dialect().syntax();
  }

  public Conversions conversions() {
    return dialect().conversions();
  }

  public List<String> quoted(List<String> columns) {
    return columns.stream().map(syntax()::quote).toList();
  }

  public Keys keys() {
    return plan.keys();
  }

  public Transform transform() {
    return plan.transform();
  }

  public Checks checks() {
    return plan.checks();
  }

  public Texts texts() {
    return new Texts(dialect());
  }

  /** The SQL from which to read the target's rows. */
  public String target() {
    return FileShape.rowsOf(plan.target(), plan.targetRows(), dialect());
  }

  /** The condition for the target rows that {@code clear_target} removes. */
  public String cleared() {
    return clears() ? Objects.requireNonNullElse(plan.cleared(), Sql.TRUE) : Sql.FALSE;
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

  /** By what rows load together or not at all. */
  public Optional<Unit> unit() {
    return Optional.ofNullable(plan.keys().unit());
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
