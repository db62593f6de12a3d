package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Refusals;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Bisection;
import io.sluice.core.sql.Range;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Finds the rows that only the database refuses, by bisecting the write in transactions that are
 * rolled back. With savepoints, the rows that pass stay for the rest of the search, so that of two
 * rows that exclude each other the later one is found.
 */
public final class WriteIsolation {
  private final Execution execution;
  private final PlannedStep load;
  private final JudgedRows delta;
  private final TargetWrite write;
  private final Range remaining;
  private final boolean first;
  private final int most;
  private final Map<Pass, List<Bisection.Culprit>> found = new LinkedHashMap<>();

  /**
   * Prepares the search.
   *
   * @param remaining the positions that are yet to be written
   * @param first whether nothing of this judgement has been
   */
  public WriteIsolation(
      Execution execution, JudgedRows delta, TargetWrite write, Range remaining, boolean first) {
    this.execution = execution;
    this.load = delta.load();
    this.delta = delta;
    this.write = write;
    this.remaining = remaining;
    this.first = first;
    this.most = load.step().errors().policy().loadsValidRows() ? Bisection.MOST_FOUND : 1;
  }

  public void search() {
    if (load.dialect().can(Dialect.Capability.SAVEPOINTS)) {
      // Half of a swap breaks a deferred key, so those are checked only if nothing else is to
      // blame.
      if (load.checks().allowsSwaps()) {
        execution.trial(session -> searchInOneTransaction(session, /* checksDeferred= */ false));
      }
      if (count() == 0) {
        execution.trial(session -> searchInOneTransaction(session, /* checksDeferred= */ true));
      }
    } else {
      searchFromScratch();
    }
  }

  /** Notes what was found, and returns the number of rows. */
  public long record(Session session) {
    long rows = 0;
    for (Map.Entry<Pass, List<Bisection.Culprit>> entry : found.entrySet()) {
      for (Bisection.Culprit culprit : entry.getValue()) {
        Pass one = entry.getKey().within(new Range(culprit.position(), culprit.position()), 1);
        String query =
            delta.whole()
                ? "select sl_row from %s where %s".formatted(delta.table(), one.holds(delta))
                : "select %d as sl_row".formatted(culprit.position());
        rows +=
            Refusals.add(session, load, load.checks().refused().number(), query, culprit.message());
      }
    }
    return rows;
  }

  private boolean searchInOneTransaction(Session session, boolean checksDeferred) {
    write.allowSwaps(session);
    if (first) {
      write.removeBefore(session);
    }
    // A constraint that only the whole write satisfies says nothing about a part of it.
    boolean deferredHold =
        checksDeferred
            && refusal(() -> session.withSavepoint(() -> write.checkDeferred(session))).isEmpty();
    return Chunk.all(load, remaining, first)
        .flatMap(chunk -> write.passes(session, chunk).stream())
        .anyMatch(
            pass -> {
              bisect(
                  pass,
                  range ->
                      session.withSavepoint(
                          () -> {
                            write.write(session, write.narrowed(session, pass, range));
                            if (deferredHold) {
                              write.checkDeferred(session);
                            }
                          }));
              // The children of a refused row are no culprits; the next check rejects them.
              return count() >= most || (count() > 0 && write.hasOrder());
            });
  }

  /**
   * Each trial repeats the passes that have succeeded, so the search ends with one that does not.
   */
  private void searchFromScratch() {
    List<Pass> passes =
        execution.trial(
            session ->
                write.passes(
                    session, new Chunk(load.resumes() ? remaining : Range.ALL, first, true)));
    List<Pass> done = passes.size() > 1 ? accepted(passes) : new ArrayList<>();
    for (Pass pass : passes.subList(done.size(), passes.size())) {
      bisect(
          pass,
          range ->
              execution.trial(
                  session -> {
                    if (first) {
                      write.removeBefore(session);
                    }
                    done.forEach(earlier -> write.write(session, earlier));
                    write.write(session, write.narrowed(session, pass, range));
                    return true;
                  }));
      if (count() > 0) {
        return;
      }
      done.add(pass);
    }
  }

  /** The passes before the first that is refused, found in one trial: a tree may have thousands. */
  private List<Pass> accepted(List<Pass> passes) {
    List<Pass> accepted = new ArrayList<>();
    refusal(
        () ->
            execution.trial(
                session -> {
                  accepted.clear();
                  if (first) {
                    write.removeBefore(session);
                  }
                  for (Pass pass : passes) {
                    write.write(session, pass);
                    accepted.add(pass);
                  }
                  return true;
                }));
    return accepted;
  }

  private void bisect(Pass pass, Consumer<Range> trial) {
    Range positions = pass.range().equals(Range.ALL) ? remaining : pass.range();
    List<Bisection.Culprit> culprits =
        Bisection.search(positions, most - count(), range -> refusal(() -> trial.accept(range)));
    if (!culprits.isEmpty()) {
      found.put(pass, culprits);
    }
  }

  private int count() {
    return found.values().stream().mapToInt(List::size).sum();
  }

  private static Optional<String> refusal(Runnable trial) {
    try {
      trial.run();
      return Optional.empty();
    } catch (WriteRefusedException e) {
      return Optional.of(e.getMessage());
    }
  }
}
