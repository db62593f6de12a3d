package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.definition.TargetUpkeep;
import io.sluice.core.input.supply.Division;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Staging under {@code partitions}: {@code stage} splits the source, each part is a job that fills
 * a table of its own, and {@code gather} makes one staging of them.
 *
 * <p>A part never ends the step. It leaves its failure to {@code gather}, which reports that of the
 * earliest rows as one worker would, and at a time when no other part still writes.
 */
final class Parts {
  private static final StepState.Part<Split> SPLIT = new StepState.Part<>("split", Split.class);

  /** Behind a balancer of several servers, no snapshot may ever last. */
  private static final int MOST_SPLITS = 2;

  private final Execution execution;

  /**
   * What {@code stage} hands on.
   *
   * @param tries how often this execution has split its source
   * @param job the last to have done so. All attempts at it are one try.
   * @param newTarget the table that it has made
   */
  record Split(
      int tries,
      long job,
      int parts,
      Map<String, String> filesReadOnce,
      @Nullable TableName newTarget) {}

  /** How a part ended. One that lost its staging or its snapshot leaves none. */
  record Staged(long rows, @Nullable String failure) {}

  Parts(Execution execution) {
    this.execution = execution;
  }

  /** How often the source was split before. Ask before the step's state is cleared. */
  int triesSoFar() {
    return execution.step().partitions() == null
        ? 0
        : execution
            .database()
            .read(session -> execution.state().find(session, SPLIT))
            .map(split -> split.job() == job() ? split.tries() - 1 : split.tries())
            .orElse(0);
  }

  /** Ends the stage phase, unless the source is to be staged whole. */
  Optional<PhaseResult> split(
      Supply supply, PlannedStep load, int triesSoFar, @Nullable TableName newTarget) {
    Optional<Division> division = supply.division();
    if (division.isEmpty()) {
      return Optional.empty();
    }
    if (triesSoFar >= MOST_SPLITS) {
      execution.write(
          session ->
              execution
                  .log()
                  .note(
                      session,
                      Note.count(
                          "partitions",
                          "Staged by one worker, since the parts lost their snapshot or their staging twice")));
      return Optional.empty();
    }
    // A try that loses its snapshot at once counts too.
    execution.write(
        session ->
            execution
                .state()
                .put(session, SPLIT, new Split(triesSoFar + 1, job(), 0, Map.of(), null)));
    int parts = division.get().divide(execution, load);
    return parts < 2
        ? Optional.empty()
        : Optional.of(
            execution.finish(
                session -> {
                  execution
                      .state()
                      .put(
                          session,
                          SPLIT,
                          new Split(
                              triesSoFar + 1, job(), parts, supply.filesReadOnce(), newTarget));
                  return PhaseResults.done(session, execution).splitInto(parts);
                }));
  }

  /** Does a part's work, and leaves its failure to {@link #gather}. */
  PhaseResult deferringFailure(int part, Supplier<PhaseResult> work) {
    if (part < 1 || part > settled().parts()) {
      throw SluiceException.invalid(
          "The step has no part %d. The variable 'part' must be one of 'parts'".formatted(part));
    }
    try {
      return work.get();
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.FAILED && e.kind() != SluiceException.Kind.INVALID) {
        throw e;
      }
      return end(part, new Staged(0, e.getMessage()));
    }
  }

  PhaseResult gather() {
    Split split = settled();
    List<Optional<Staged>> parts = execution.commit(session -> outcomes(session, split.parts()));
    long rows = TargetUpkeep.dropOnFailure(execution, split.newTarget(), () -> confirm(parts));
    PlannedStep load = execution.load();
    execution.write(
        session -> merge(session, load, parts.stream().map(Optional::orElseThrow).toList()));
    return execution.finish(
        session -> StagePhase.finish(session, execution, load, split.filesReadOnce(), rows));
  }

  PhaseResult stage(int part) {
    boolean inVain =
        execution.commit(session -> outcomes(session, part - 1)).stream()
            .flatMap(Optional::stream)
            .anyMatch(earlier -> earlier.failure() != null);
    return end(
        part,
        new Staged(
            inVain ? 0 : division().stage(execution, ofPart(execution.load(), part), part), null));
  }

  private PhaseResult end(int part, Staged staged) {
    return execution
        .attempt()
        .finish(
            session -> {
              execution.state().put(session, outcomeOf(part), staged);
              return PhaseResults.done(session, execution);
            });
  }

  private long confirm(List<Optional<Staged>> parts) {
    long rows = 0;
    for (Optional<Staged> part : parts) {
      Staged staged = part.orElseThrow(Execution.StagingLostException::new);
      if (staged.failure() != null) {
        throw SluiceException.failed(staged.failure());
      }
      rows += staged.rows();
    }
    division().confirm(execution, rows);
    return rows;
  }

  /** Numbers the rows of each part on from those before it. */
  private static void merge(Session session, PlannedStep load, List<Staged> parts) {
    WorkTable all = StagedRows.table(load);
    all.fillUnanalyzed(session, "select * from " + StagedRows.table(ofPart(load, 1)));
    List<String> values =
        session.dialect().catalog().describe(session, "select * from " + all).stream()
            .skip(1)
            .map(Column::name)
            .toList();
    long before = parts.get(0).rows();
    for (int part = 2; part <= parts.size(); part++) {
      long rows =
          session.execute(
              "insert into %s select %s + %d, %s from %s"
                  .formatted(
                      all,
                      SystemColumn.ROW,
                      before,
                      Sql.list(values),
                      StagedRows.table(ofPart(load, part))));
      if (rows != parts.get(part - 1).rows()) {
        throw new Execution.StagingLostException();
      }
      before += rows;
    }
  }

  private List<Optional<Staged>> outcomes(Session session, int parts) {
    return IntStream.rangeClosed(1, parts)
        .mapToObj(part -> execution.state().find(session, outcomeOf(part)))
        .toList();
  }

  private long job() {
    return execution.attempt().job().key();
  }

  private Split settled() {
    return execution.database().read(session -> execution.state().get(session, SPLIT));
  }

  private Division division() {
    return Supply.of(execution.project(), execution.mapping(), execution.step(), execution.run())
        .division()
        .orElseThrow();
  }

  private static PlannedStep ofPart(PlannedStep load, int part) {
    return new PlannedStep(
        load.database(),
        load.run(),
        load.step(),
        load.plan(),
        new Scratch(load.scratch().prefix() + "p" + part + "_"));
  }

  private static StepState.Part<Staged> outcomeOf(int part) {
    return new StepState.Part<>("part " + part, Staged.class);
  }
}
