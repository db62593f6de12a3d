package io.sluice.core.step;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.project.Project;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A job's hold on one execution of a load step. Its transactions are fenced, and first make sure
 * that the staging is still there.
 *
 * @param key the process instance of the strategy
 */
public record Execution(
    Project project,
    Attempt attempt,
    RunDefinition run,
    Mapping mapping,
    LoadStep step,
    long key,
    DocumentCopies documents) {

  /**
   * A crash or failover of the database has emptied the tables that it does not log, or the parts
   * of a source have lost their snapshot.
   */
  public static final class StagingLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StagingLostException() {
      super("The staging is gone");
    }
  }

  public Database database() {
    return attempt.database();
  }

  public StepState state() {
    return new StepState(run.runId(), key);
  }

  public StepLog log() {
    return new StepLog(run.runId(), run.mapping(), step.name());
  }

  public Scratch scratch() {
    return Scratch.ofRun(run.runId()).within("step " + key);
  }

  public PlannedStep load(LoadPlan plan) {
    return new PlannedStep(database(), run, step, plan, scratch());
  }

  /** The load as the stage phase planned it. */
  public PlannedStep load() {
    return load(database().read(session -> state().get(session, StepState.PLAN)));
  }

  /** Starts the staging: one row, which vanishes whenever any of the rest does. */
  public void beginStaging(Session session, PlannedStep load) {
    scratch().dropAll(session);
    session
        .dialect()
        .workspace()
        .createAs(session, witness(), "select 1 as sl_row", load.table("").durability());
  }

  public boolean hasStaging(Session session) {
    return session
            .dialect()
            .workspace()
            .tablesStartingWith(session, witness().name())
            .contains(witness())
        && isWitnessed(session);
  }

  public <T> T commit(Function<Session, T> work) {
    return attempt.commit(onStaging(work));
  }

  /** A {@link #commit} with no result. */
  public void write(Consumer<Session> work) {
    commit(
        session -> {
          work.accept(session);
          return true;
        });
  }

  public <T> T trial(Function<Session, T> work) {
    return attempt.trial(onStaging(work));
  }

  public <T> T finish(Function<Session, T> work) {
    return attempt.finish(onStaging(work));
  }

  private <T> Function<Session, T> onStaging(Function<Session, T> work) {
    return session -> {
      if (!isWitnessed(session)) {
        throw new StagingLostException();
      }
      session.dialect().workspace().prepareForSets(session);
      return work.apply(session);
    };
  }

  private boolean isWitnessed(Session session) {
    return session.exists(session.dialect().syntax().table(witness()));
  }

  private TableName witness() {
    return scratch().table(database(), "witness");
  }
}
