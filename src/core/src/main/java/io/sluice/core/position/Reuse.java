package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Once;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** An extract that was read from a position is good only while that position stands. */
public final class Reuse {
  private Reuse() {}

  /** Lets a load take the extract that a run has kept, and move its position by that. */
  public static void begin(Execution execution, PlannedStep load, String keptBy) {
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
    String runs = load.database().work("run_log");
    LocalDateTime started =
        session
            .first(
                "select started_at from %s where run_id = ?".formatted(runs),
                row -> row.getObject(1, LocalDateTime.class),
                keptBy)
            .orElseThrow();
    // An update may take its own extract again, as after its mapping was mended.
    boolean moved =
        session.exists(
            """
            %s s join %s r on r.run_id = s.run_id
            where s.mapping = ? and s.step_name = ? and r.mode = 'run' and r.started_at %s ? and r.run_id <> ?
              and s.rows_inserted + s.rows_updated + s.rows_deleted > 0"""
                .formatted(load.database().work("step_log"), runs, load.incremental() ? ">" : ">="),
            load.run().mapping(),
            load.step().name(),
            started,
            load.run().runId());
    if (moved && !load.run().request().full()) {
      throw SluiceException.failed(
          "--reuse: the step has loaded rows since run %s read this extract, which would now double or overwrite them. Run without --reuse, or add --full to load it all the same"
              .formatted(keptBy));
    }
    return started.toInstant(ZoneOffset.UTC);
  }
}
