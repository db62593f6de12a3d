package io.sluice.core.undo;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Whether a run is one that can be undone at all, whatever has become of its rows. */
record Undoable(Session session, String runId) {

  /** Returns the run. Any other is invalid usage. */
  RunResult require() {
    RunResult result = new RunRecords(session, runId).result();
    whyNot(result.run())
        .or(() -> inTheWay(result.run()))
        .ifPresent(
            why -> {
              throw SluiceException.invalid("Run %s cannot be undone: %s".formatted(runId, why));
            });
    return result;
  }

  /** What will not change by waiting for other runs. */
  Optional<String> whyNot(RunSummary run) {
    if (run.mode().isDry() || run.mode().undoes()) {
      return Optional.of(
          run.mode().isDry()
              ? "a dry run changes nothing"
              : "it is an undo. Run the mapping to load the rows again");
    }

    Optional<String> undone =
        new UndoLog(session).undoneBy(runId).map("run %s has undone it"::formatted);
    if (undone.isPresent()) {
      return undone;
    }
    if (new RunRecords(session, runId).mapping().undo() == null) {
      return Optional.of(
          "its mapping had no 'undo', so no journal was kept. Add 'undo: 7d' to the mapping for the runs to come");
    }
    if (!run.status().hasEnded()) {
      return Optional.of(
          "it has not ended. Wait for it, or `sluice abort %s` first".formatted(runId));
    }
    return deadline(run)
        .filter(this::hasPassed)
        .filter(unused -> !isPartlyUndone(run))
        .map("its journal was kept until %s"::formatted);
  }

  /** Until when its journal is kept; empty until it has ended. */
  Optional<Instant> deadline(RunSummary run) {
    Duration period = new RunRecords(session, runId).mapping().undo();
    Instant end = run.endedAt();
    return period == null || end == null
        ? Optional.empty()
        : Optional.of(end.plus(period).truncatedTo(ChronoUnit.MILLIS));
  }

  /** Whether nothing needs its journal any longer. A failed run that is resumed adds to it. */
  boolean isOver() {
    return new RunRecords(session, runId)
        .summary()
        .map(
            run ->
                run.status().hasEnded()
                    && whyNot(run).isPresent()
                    && FailedRun.find(session, runId).isEmpty())
        .orElse(true);
  }

  private boolean hasPassed(Instant time) {
    return !time.isAfter(session.database().clock().instant());
  }

  private boolean isPartlyUndone(RunSummary run) {
    return new UndoLog(session).partlyUndone(run.mapping()).equals(Optional.of(runId));
  }

  /** Their later steps would build on rows that are gone. */
  private Optional<String> inTheWay(RunSummary run) {
    Optional<String> alive =
        new Runs(session)
            .alive(Runs.Filter.ofMapping(run.mapping())).entrySet().stream()
                .filter(other -> !other.getValue().mode().isDry())
                .findFirst()
                .map(
                    other ->
                        "run %s of its mapping has not ended. Wait for it, or abort it"
                            .formatted(other.getKey()));
    return alive.or(
        () ->
            FailedRun.ofMapping(session, run.mapping()).stream()
                .filter(failed -> failed.run().startedAt().isAfter(run.startedAt()))
                .filter(failed -> new RunRecords(session, failed.id()).result().committedRows() > 0)
                .findFirst()
                .map(
                    failed ->
                        "the later run %s has failed half-way. Undo, resume or abort that one first"
                            .formatted(failed.id())));
  }
}
