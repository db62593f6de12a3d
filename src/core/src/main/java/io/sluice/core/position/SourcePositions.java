package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.input.MarkedSource;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.provided.SourceCalls;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.Source;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.spi.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads a step's provided sources from where they stand, and moves them with the load. A read
 * leaves its end as pending, under the run's id; only the transaction that ends the load makes it
 * count.
 */
public record SourcePositions(Execution execution) {
  /**
   * Reads a source, in the transaction that fixes which rows the run has of it.
   *
   * @param hasKey whether the step has a key when it reads these rows
   */
  public ChosenFiles read(
      Session session, Source.Provided written, Predicate<List<SourceFile>> hasKey) {
    ProvidedSource source = provided(written);
    if (!source.hasPosition()) {
      return chosen(calls(source).fetch(Optional.empty()).rows().stream().toList());
    }
    requireSteadyFilter(source);
    List<SourceState> states = SourceState.all(session, execution);
    SourceClaim claim = new SourceClaim(session, execution, source, states);
    SourceState stored = claim.state();
    boolean full = execution.run().request().full();
    if (!full) {
      requireNoObstacle(claim, source, stored, states);
    }
    if (!isDry() && stored.position() != null) {
      calls(source).afterCommit(stored.position());
    }
    SourceState start = full ? stored.at(null, 0, null, null) : stored;
    SourceCalls.Fetched fetched = calls(source).fetch(Optional.ofNullable(start.position()));
    List<SourceFile> files =
        fetched.rows().map(file -> file.after(start.loadedRows())).stream().toList();
    if (start.halfLoadedBy() != null && !files.isEmpty() && !hasKey.test(files)) {
      throw SluiceException.failed(
          "Run %s committed only some rows of %s, and the step has no key, so they would load twice. Resume that run; or empty the target and run once with --full"
              .formatted(start.halfLoadedBy(), source.name()));
    }
    if (!isDry()) {
      SourceState.Pending pending =
          new SourceState.Pending(
              execution.run().runId(),
              start.position(),
              start.loadedRows(),
              fetched.position().orElse(null));
      states.removeIf(state -> state.equals(stored) || claim.isUnused(state));
      states.add(stored.at(stored.position(), stored.loadedRows(), stored.halfLoadedBy(), pending));
      SourceState.replaceAll(session, execution, states);
    }
    return chosen(files);
  }

  /** A service's mark passes filtered rows for good. {@link SourceClaim} guards the parameters. */
  private void requireSteadyFilter(ProvidedSource source) {
    List<String> parameters = List.copyOf(execution.mapping().params().keySet());
    if (source.kind() instanceof MarkedSource
        && new Mentions(execution.mapping(), execution.step()).filterMayRelent(parameters)) {
      throw SluiceException.failed(
          "The filter goes by the clock or another table, but the watermark of %s never asks again for a row that it drops. Load all rows into a table, and filter them in a step that reads it"
              .formatted(source.name()));
    }
  }

  private void requireNoObstacle(
      SourceClaim claim, ProvidedSource source, SourceState stored, List<SourceState> states) {
    for (SourceState state : states.stream().filter(SourceState::hasMoved).toList()) {
      if (!stored.hasMoved() && isObsolete(state)) {
        throw SluiceException.failed(
            "%s has changed since the last run, %s"
                .formatted(source.name(), SourceClaim.START_ANEW));
      }
      Optional<String> obstacle = claim.obstacle(state);
      if (obstacle.isPresent()) {
        throw SluiceException.failed(obstacle.get());
      }
    }
  }

  /**
   * Records a chunk that commits before the last, in case the run is given up.
   *
   * @param unwritten the condition for the rows that are left, on the rows in order as {@code s}
   */
  public void checkpoint(Session session, PlannedStep load, String unwritten) {
    boolean countable =
        load.step().source() instanceof Source.Provided own
            && provided(own).isRepeatable()
            && load.plan().order().isEmpty();
    move(
        session,
        (state, pending) -> {
          if (!countable) {
            return state.at(pending.from(), pending.skipped(), pending.runId(), pending);
          }
          long next =
              session.number(
                  "select min(s.%1$s) from %2$s s where s.%1$s > 0 and %3$s"
                      .formatted(SystemColumn.ROW, StagedRows.inOrder(load), unwritten));
          long staged = execution.state().get(session, Extract.PART).read();
          return state.at(
              pending.from(), pending.skipped() + (next == 0 ? staged : next - 1), null, pending);
        });
  }

  /** Moves the positions, in the transaction that ends the load. */
  public void commit(Session session) {
    move(
        session,
        (state, pending) -> {
          Optional<String> reached = Optional.ofNullable(pending.to());
          for (ProvidedSource source : sources()) {
            if (source.definition().equals(state.definition())) {
              reached =
                  source.kind() instanceof MarkedSource marked
                      ? reached.map(
                          read ->
                              new SettledMark(execution)
                                  .of(session, marked, source.source().written(), read))
                      : calls(source).commit(session, reached);
              break;
            }
          }
          return state.at(reached.orElse(null), 0, null, null);
        });
  }

  /** Lets the sources get ready, before any is read. */
  public void prepare() {
    if (!replays() && execution.run().request().reuse() == null) {
      sources().forEach(source -> calls(source).prepare());
    }
  }

  /**
   * Tells the sources where they stand. One that cannot hear it now is told before its next read.
   */
  public void afterCommit() {
    try {
      for (ProvidedSource source : isDry() || replays() ? List.<ProvidedSource>of() : sources()) {
        SourceState state =
            execution
                .database()
                .read(
                    session ->
                        new SourceClaim(
                                session, execution, source, SourceState.all(session, execution))
                            .state());
        Optional.ofNullable(state.position())
            .ifPresent(position -> calls(source).afterCommit(position));
      }
    } catch (SluiceException e) {
      if (e instanceof DatabaseException && e.kind() == SluiceException.Kind.TRANSIENT) {
        // The outage is the target's and not the source's, so the job is tried again.
        throw e;
      }
      Note note =
          Note.count(
              "unacknowledged",
              "The source is told of this load before its next read. " + e.getMessage());
      execution
          .attempt()
          .commit(
              session -> {
                execution.log().note(session, note);
                return true;
              });
    }
  }

  /** The step's sources that have a position. */
  List<ProvidedSource> sources() {
    Source own = execution.step().source();
    return Stream.concat(
            Stream.of(own), new FlowGraph(execution.mapping().flow()).sourcesBehind(own))
        .flatMap(
            source ->
                source instanceof Source.Provided written
                    ? Stream.of(provided(written))
                    : Stream.empty())
        .filter(ProvidedSource::hasPosition)
        .toList();
  }

  private void move(
      Session session, BiFunction<SourceState, SourceState.Pending, SourceState> mover) {
    if (replays() || sources().isEmpty()) {
      return;
    }
    List<SourceState> states = SourceState.all(session, execution);
    String runId = execution.run().runId();
    if (execution.run().request().full()) {
      List<SourceClaim> claims =
          sources().stream()
              .map(source -> new SourceClaim(session, execution, source, states))
              .toList();
      states.removeIf(
          state ->
              !state.isPendingFor(runId)
                  && (isObsolete(state)
                      || claims.stream().anyMatch(claim -> claim.obstacle(state).isPresent())));
    }
    states.replaceAll(
        state ->
            state.isPendingFor(runId)
                ? mover.apply(state, Objects.requireNonNull(state.pending()))
                : state);
    SourceState.replaceAll(session, execution, states);
  }

  private boolean isObsolete(SourceState state) {
    return sources().stream().noneMatch(source -> source.definition().equals(state.definition()));
  }

  private ProvidedSource provided(Source.Provided source) {
    return new ProvidedSource(execution.project(), source, execution.run().parameters());
  }

  private SourceCalls calls(ProvidedSource source) {
    return new SourceCalls(source, execution);
  }

  private boolean isDry() {
    return execution.run().request().mode().isDry();
  }

  private boolean replays() {
    return execution.run().request().mode().replays();
  }

  private static ChosenFiles chosen(List<SourceFile> files) {
    return new ChosenFiles(files, Map.of(), List.of());
  }
}
