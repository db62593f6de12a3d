package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.Snapshots;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.jdbc.HeldSnapshot;
import io.sluice.core.input.jdbc.KeyRanges;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.mapping.Partitions;
import io.sluice.core.plan.Planner;
import io.sluice.core.position.Window;
import io.sluice.core.position.WindowOpening;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.TextStaging;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Splits another database's rows into ranges of a column, all as they were at one moment. */
record KeyDivision(ForeignSupply supply, Partitions partitions) implements Division {
  private static final StepState.Part<KeyRanges.Cut> CUT =
      new StepState.Part<>("key ranges", KeyRanges.Cut.class);

  /** A snapshot keeps the source from cleaning up, so it does not wait long for a suspended run. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Override
  public void check() {
    Planner.at(
        supply.step().origin().at("partitions"),
        "partitions",
        () -> {
          supply
              .database()
              .ranges(supply.query(), supply.parameters().values(), null)
              .check(column());
          return true;
        });
  }

  @Override
  public int divide(Execution execution, PlannedStep load) {
    check();
    if (partitions.count() == 1) {
      return 1;
    }
    KeyRanges ranges = ranges(load, WindowOpening.open(execution, load, supply.database()::ask));
    HeldSnapshot snapshot = ranges.hold();
    boolean kept = false;
    try {
      KeyRanges.Cut cut =
          whileShared(() -> ranges.cut(snapshot.name(), column(), partitions.count()));
      if (cut.conditions().size() > 1) {
        execution.write(session -> execution.state().put(session, CUT, cut));
        snapshot.keepWhile(isWanted(execution, cut));
        kept = true;
      }
      return cut.conditions().size();
    } finally {
      if (!kept) {
        snapshot.release();
      }
    }
  }

  @Override
  public long stage(Execution execution, PlannedStep load, int part) {
    Optional<Window> window =
        execution.database().read(session -> execution.state().find(session, Window.PART));
    return whileShared(
        new TextStaging(execution, load, ranges(load, window).source(cut(execution), part - 1))
                .ofPart()
            ::stage);
  }

  @Override
  public void confirm(Execution execution, long rows) {
    long counted = cut(execution).rows();
    if (rows != counted) {
      throw SluiceException.failed(
          "The source had %d rows, but its parts have %d, so nothing was loaded. If its table was truncated or altered meanwhile, run again. If its query depends on the time or on chance, give it a parameter instead, or remove 'partitions'."
              .formatted(counted, rows));
    }
  }

  private static <T> T whileShared(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (SluiceException e) {
      throw e.getCause() instanceof Snapshots.GoneException
          ? new Execution.StagingLostException()
          : e;
    }
  }

  private static KeyRanges.Cut cut(Execution execution) {
    return execution.database().read(session -> execution.state().get(session, CUT));
  }

  private KeyRanges ranges(PlannedStep load, Optional<Window> window) {
    return window
        .map(Window::query)
        .map(query -> supply.database().ranges(query, Map.of(), null))
        .orElseGet(
            () ->
                supply
                    .database()
                    .ranges(
                        supply.query(),
                        supply.parameters().values(),
                        supply.bounds(load, window).orElse(null)));
  }

  private String column() {
    if (partitions.by() != null) {
      return partitions.by();
    }
    String table = supply.step().source().tableName().orElseThrow();
    return supply.database().table(table).map(TableShape::primaryKey).orElse(List.of()).stream()
        .findFirst()
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "%s has no primary key. Name the column whose ranges split it, as in {count: %d, by: id}."
                        .formatted(table, partitions.count())));
  }

  private static BooleanSupplier isWanted(Execution execution, KeyRanges.Cut cut) {
    AtomicLong lastAtWork = new AtomicLong(System.nanoTime());
    return () ->
        execution
            .database()
            .read(
                session -> {
                  if (isAtWork(session, execution.run().runId())) {
                    lastAtWork.set(System.nanoTime());
                  }
                  return execution.state().find(session, CUT).equals(Optional.of(cut))
                      && execution.state().find(session, Extract.PART).isEmpty()
                      && System.nanoTime() - lastAtWork.get() < PATIENCE.toNanos();
                });
  }

  /** A run may be suspended for one of its branches, while another goes on. */
  private static boolean isAtWork(Session session, String runId) {
    return new RunLog(session, runId).isMeantToGoOn() || new JobLog(session, runId).anyUnderWay();
  }
}
