package io.sluice.core.run;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.step.StepState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the jobs of one run leave for each other, beyond any one step. It goes when the run ends.
 */
public record RunState(Session session, String runId) {
  private static final StepState.Part<String> OPENED_BY =
      new StepState.Part<>("opened by", String.class);
  private static final StepState.Part<String> FROM = new StepState.Part<>("from", String.class);

  private static final StepState.Part<String[]> FORCED =
      new StepState.Part<>("forced", String[].class);
  private static final StepState.Part<FailedRun.State> FAILED =
      new StepState.Part<>("failed", FailedRun.State.class);

  /** What opened a run, where that was not Sluice itself. */
  public enum Opener {
    /** A process instance that someone else has started or called. */
    INSTANCE,
    /** A template for a single step, in another model. */
    SINGLE_STEP
  }

  /** What {@code pre} or a {@code post} gave before the run was resumed, and gives again. */
  public record Answered(SqlJob.@Nullable Outcome outcome, @Nullable String failure) {}

  public void openedBy(Opener opener) {
    state().put(session, OPENED_BY, opener.name());
  }

  public Optional<Opener> opener() {
    return state().find(session, OPENED_BY).map(Opener::valueOf);
  }

  /** Carries a resumed run's appends over, in case it fails again. */
  public void inherit(FailedRun failed) {
    state().put(session, FAILED, failed.state());
  }

  public List<FailedRun.Append> inheritedAppends() {
    return state().find(session, FAILED).map(FailedRun.State::appends).orElse(List.of());
  }

  public void goesOnFrom(String step) {
    state().put(session, FROM, step);
  }

  /** The step at which a resumed run enters its model. */
  public Optional<String> from() {
    return state().find(session, FROM);
  }

  public void force(List<String> steps) {
    state().put(session, FORCED, steps.toArray(String[]::new));
  }

  /** The steps side by side that a resumed run takes whatever their {@code when} says now. */
  public List<String> forced() {
    return state().find(session, FORCED).map(List::of).orElse(List.of());
  }

  public void answered(SqlTask hook, Answered answer) {
    state().put(session, part("answered", hook, Answered.class), answer);
  }

  Optional<Answered> answer(SqlTask hook) {
    return state().find(session, part("answered", hook, Answered.class));
  }

  /** Notes whether SQL that failed had committed some of its statements. */
  void partlyRan(SqlTask task, boolean partly) {
    state().put(session, part("partly ran", task, Boolean.class), partly);
  }

  public boolean hasPartlyRun(SqlTask task) {
    return state().find(session, part("partly ran", task, Boolean.class)).orElse(false);
  }

  /** Has the step taken so from now on. Its row in the audit trail is the earlier result. */
  public void retake(StepLog step, Retake.Kind kind) {
    List<Note> notes = new StepNotes(session, runId).byStep().getOrDefault(step.step(), List.of());
    state()
        .put(
            session,
            part("retake", step.step(), Retake.class),
            new Retake(
                kind,
                step.read(session).orElseThrow(),
                notes.stream().filter(note -> note.kind() != Note.Kind.RESUME).toList()));
  }

  public Optional<Retake> retakeOf(String step) {
    return state().find(session, part("retake", step, Retake.class));
  }

  /** Ends a replay of the step's open rows, by adding its result to that of the load. */
  public void settle(StepLog step) {
    retakeOf(step.step())
        .filter(retake -> retake.kind() == Retake.Kind.OPEN_ROWS)
        .ifPresent(
            retake -> {
              new OpenRows(session, step).addReplayTo(retake);
              if (step.read(session).orElseThrow().status() == Status.ERROR) {
                // Another try must not load the source again.
                retake(step, Retake.Kind.OPEN_ROWS);
              } else {
                state().remove(session, part("retake", step.step(), Retake.class));
              }
            });
  }

  boolean isEmpty() {
    return state().isEmpty(session);
  }

  private static <T> StepState.Part<T> part(String what, Object of, Class<T> type) {
    return new StepState.Part<>(what + " " + Digests.shortHash(of.toString(), 16), type);
  }

  // No process instance has the key 0.
  private StepState state() {
    return new StepState(runId, 0);
  }
}
