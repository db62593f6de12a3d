package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Once;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** An extract that was read from a position is good only while that position stands. */
public final class Reuse {
  private Reuse() {}

  /** Lets a load take the extract that a run has kept, and move its position by that. */
  public static void begin(Execution execution, PlannedStep load, String keptBy) {
    if (!new SourcePositions(execution).sources().isEmpty()) {
      throw SluiceException.failed(
          "--reuse: the step's source goes on from a position, and gives the rows again that were not loaded. Run without --reuse");
    }
    LoadStep step = execution.step();
    Watermark watermark = step.watermark();
    Once once = execution.mapping().once().get(step.name());
    if (watermark == null && once == null) {
      return;
    }
    List<String> per = watermark != null ? watermark.per() : once == null ? null : once.per();
    Instant started =
        load.database()
            .read(
                session -> {
                  RunDefinition kept = RunDefinition.read(session, keptBy);
                  if (watermark != null && kept.request().range() != null) {
                    throw SluiceException.failed(
                        "--reuse: run %s was a backfill, and its extract would move the watermark past rows that it lacks. Run without --reuse"
                            .formatted(keptBy));
                  }
                  if (!Basis.parametersOf(execution.mapping(), step, kept, per)
                      .equals(Basis.parametersOf(execution.mapping(), step, load.run(), per))) {
                    throw SluiceException.failed(
                        "--reuse: run %s read its extract for other parameter values. Give the same ones"
                            .formatted(keptBy));
                  }
                  return requireUnmoved(session, load, keptBy);
                });
    OnceFiles.open(execution);
    WindowOpening.openKept(execution, load, started);
  }

  /** Returns when the run that kept the extract started. */
  private static Instant requireUnmoved(Session session, PlannedStep load, String keptBy) {
    LocalDateTime started = new RunLog(session, keptBy).startedAt().orElseThrow();
    // An update may take its own extract again, as after its mapping was mended.
    boolean moved =
        new StepHistory(session, load.run().mapping(), load.step().name())
            .hasWrittenSince(
                load.strategy().matchesByKey() ? started.plus(1, ChronoUnit.MICROS) : started,
                load.run().runId());
    if (moved && !load.run().request().full()) {
      throw SluiceException.failed(
          "--reuse: the step has loaded rows since run %s read this extract, which would now double or overwrite them. Run without --reuse, or add --full to load it all the same"
              .formatted(keptBy));
    }
    return started.toInstant(ZoneOffset.UTC);
  }
}
