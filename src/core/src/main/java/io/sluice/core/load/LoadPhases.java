package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.input.file.DocumentStore;
import io.sluice.core.input.file.Downloads;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.run.Retake;
import io.sluice.core.run.RunMappings;
import io.sluice.core.run.RunState;
import io.sluice.core.step.Execution;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Performs the phases of load steps, one job at a time. It keeps nothing between jobs. */
public final class LoadPhases {
  private final Project project;
  private final DocumentStore store;

  /**
   * A job of a strategy model.
   *
   * @param execution the key of the strategy's process instance
   * @param jobKey the engine's key of the job
   * @param part from 1 in a job of {@link Phase#PART}, otherwise 0
   */
  public record Call(
      String connection, String runId, String step, long execution, long jobKey, int part) {}

  /** The run as the step sees it, and how the step is taken again, if it is. */
  private record Task(RunDefinition run, Retake.@Nullable Kind retake) {
    static Task read(Session session, Call call) {
      Retake.Kind retake =
          new RunState(session, call.runId()).retakeOf(call.step()).map(Retake::kind).orElse(null);
      RunDefinition stored = RunDefinition.read(session, call.runId());
      return new Task(
          retake == Retake.Kind.OPEN_ROWS ? stored.replayingItsOwnRows() : stored, retake);
    }
  }

  public LoadPhases(Project project) {
    this(project, DocumentStore.NONE);
  }

  public LoadPhases(Project project, DocumentStore store) {
    this.project = project;
    this.store = store;
  }

  /** Performs a phase exactly once, with the exceptions of {@link PhaseRunner#run}. */
  public PhaseResult perform(Phase phase, Call call, Cancellation cancellation) {
    return perform(
        phase,
        call,
        cancellation,
        (execution, retake) -> perform(phase, execution, retake, call.part()));
  }

  /** In place of its first phase, fails the step before it has done anything. */
  public PhaseResult refuse(Call call, String reason, Cancellation cancellation) {
    return perform(
        Phase.STAGE,
        call,
        cancellation,
        (execution, retake) -> {
          if (retake != null) {
            return perform(Phase.STAGE, execution, retake, 0);
          }
          throw SluiceException.failed(reason);
        });
  }

  private PhaseResult perform(
      Phase phase,
      Call call,
      Cancellation cancellation,
      BiFunction<Execution, Retake.@Nullable Kind, PhaseResult> work) {
    Database database = project.prepared(call.connection());
    Task task = database.read(session -> Task.read(session, call));
    Retake.Kind retake = task.retake();
    RunDefinition run = task.run();
    Mapping mapping = RunMappings.of(run);
    if (!(mapping.step(call.step()) instanceof LoadStep step)) {
      throw SluiceException.invalid(
          "The step '%s' of %s is no load step, but the model runs it as one"
              .formatted(call.step(), run.mapping()));
    }
    AtomicReference<@Nullable Execution> started = new AtomicReference<>();
    return new PhaseRunner(database)
        .run(
            new Job(call.runId(), call.step(), phase.label(), call.jobKey()),
            PhaseResult.class,
            cancellation,
            attempt -> {
              try (DocumentCopies documents =
                      new DocumentCopies(store, call.runId(), cancellation);
                  Downloads unused = new Downloads(documents)) {
                Execution execution =
                    new Execution(
                        project, attempt, run, mapping, step, call.execution(), documents);
                started.set(execution);
                return work.apply(execution, retake);
              }
            },
            (session, message) ->
                new Interruptions(phase, Objects.requireNonNull(started.get()))
                    .recordFailure(session, retake, message));
  }

  private static PhaseResult perform(
      Phase phase, Execution execution, Retake.@Nullable Kind retake, int part) {
    if (retake == Retake.Kind.NOTHING) {
      return execution
          .attempt()
          .finish(
              session -> PhaseResults.of(session, execution, PhaseResult.Outcome.NOTHING_TO_READ));
    }
    boolean fromCheckpoint = retake == Retake.Kind.CHECKPOINT;
    Supplier<PhaseResult> work =
        () ->
            new Interruptions(phase, execution)
                .around(
                    () ->
                        switch (phase) {
                          case STAGE ->
                              fromCheckpoint
                                  ? Checkpoints.restore(execution)
                                  : StagePhase.perform(execution);
                          case RECYCLE ->
                              fromCheckpoint
                                  ? execution.finish(
                                      session -> PhaseResults.done(session, execution))
                                  : RecyclePhase.perform(execution);
                          case PART -> new Parts(execution).stage(part);
                          case GATHER -> new Parts(execution).gather();
                          case CHECK -> CheckPhase.perform(execution);
                          case ISOLATE -> IsolatePhase.perform(execution);
                          case APPLY -> ApplyPhase.perform(execution);
                          case TRACE -> TracePhase.perform(execution);
                          case DROP -> DropPhase.perform(execution);
                        });
    return phase == Phase.PART ? new Parts(execution).deferringFailure(part, work) : work.get();
  }
}
