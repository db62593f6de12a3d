package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the valid rows to the target, and verifies each statement's row count against its flags.
 */
public final class TargetWrite {

  private final PlannedStep load;
  private final Extract extract;
  private final Judgement judgement;
  private final JudgedRows delta;
  private final TargetWriter writer;
  private final Statements statements;
  private final Verdict usual;

  public TargetWrite(PlannedStep load, Extract extract, Judgement judgement) {
    this.load = load;
    this.extract = extract;
    this.judgement = judgement;
    this.delta = judgement.delta(load);
    this.writer = load.dialect().targetWriter();
    TargetStrategy strategy = TargetStrategy.of(load);
    this.statements = strategy.statements(delta);
    this.usual = strategy.classify(load).usual();
  }

  /** Whether the database may refuse a row that has passed all the checks. */
  public boolean mayBeRefused() {
    TableShape target = load.plan().target();
    Counts counts = judgement.counts();
    boolean touchesParents =
        counts.of(Count.UPDATED) + counts.of(Count.DELETED) + judgement.missing() > 0
            || load.clears();
    return target.hasHiddenRules()
        || !load.transform().awaited().isEmpty()
        || !load.checks().complete()
        || load.plan().referencesItself()
        || (touchesParents && !target.referencedBy().isEmpty());
  }

  /** Fails, before anything is written, where it is certain that the write would. */
  public void requireDeletable(Session session) {
    statements.requireWritable(session, judgement);
  }

  /**
   * Writes one chunk, and returns its counts.
   *
   * @throws WriteRefusedException after which the transaction must be rolled back
   */
  public Counts write(Session session, Chunk chunk) {
    List<JudgedRows.Group> groups =
        chunk.equals(Chunk.WHOLE)
            ? judgement.groups()
            : delta.groups(session, extract, chunk.rows(), usual);
    List<Pass> passes = passes(session, chunk, groups);
    boolean bulk = load.step().bulk() && !load.isDryRun() && !passes.isEmpty();
    Runnable restoreForeignKeys =
        bulk ? writer.suspendForeignKeys(session, load.plan().target()) : () -> {};
    allowSwaps(session);
    long cleared = chunk.first() ? removeBefore(session) : 0;
    passes.forEach(pass -> write(session, pass));
    WriteRefusedException.from(() -> new AwaitedRows(session, delta).conclude(chunk.rows()));
    cleared += chunk.last() ? statements.after(session, judgement) : 0;
    if (chunk.last()) {
      InferredMembers.ofTarget(session, load).ifPresent(members -> members.forgetLoaded(delta));
    }
    checkDeferred(session);
    WriteRefusedException.from(restoreForeignKeys);
    return JudgedRows.counts(groups).plus(Count.CLEARED, cleared);
  }

  /** A key that is deferrable may not be deferred yet. */
  void allowSwaps(Session session) {
    if (load.checks().allowsSwaps()) {
      checkDeferred(session);
    }
  }

  /** Whether some rows can be written only after others. */
  boolean hasOrder() {
    return judgement.arranged() || load.plan().referencesItself();
  }

  long removeBefore(Session session) {
    return statements.before(session, judgement);
  }

  void checkDeferred(Session session) {
    WriteRefusedException.from(() -> writer.checkDeferredConstraints(session));
  }

  List<Pass> passes(Session session, Chunk chunk) {
    return passes(session, chunk, delta.groups(session, extract, chunk.rows(), usual));
  }

  /** The part of a pass that lies within a range. */
  Pass narrowed(Session session, Pass pass, Range range) {
    return passesOf(delta.groups(session, extract, range, usual), range)
        .filter(part -> part.level() == pass.level() && part.verdicts().equals(pass.verdicts()))
        .findFirst()
        .orElse(pass.within(range, 0));
  }

  void write(Session session, Pass pass) {
    if (pass.rows() > 0) {
      WriteRefusedException.from(() -> new AwaitedRows(session, delta).provide(pass.holds(delta)));
      WriteRefusedException.from(
          () ->
              WriteRefusedException.requireCount(
                  load.plan().target().name(),
                  pass.verdict().count().label(),
                  pass.rows(),
                  statements.write(session, pass)));
    }
  }

  /** The early deletes of every chunk belong to the first. */
  private List<Pass> passes(Session session, Chunk chunk, List<JudgedRows.Group> groups) {
    Stream<Pass> own = passesOf(groups, chunk.rows());
    if (chunk.rows().equals(Range.ALL) || load.step().deleteWhen() == null) {
      return own.toList();
    }
    List<JudgedRows.Group> all =
        chunk.first() ? delta.groups(session, extract, Range.ALL, usual) : List.of();
    return Stream.concat(
            passesOf(all, Range.ALL).filter(pass -> pass.level() == JudgedRows.EARLY),
            own.filter(pass -> pass.level() != JudgedRows.EARLY))
        .toList();
  }

  /** By level, and within one in the strategy's order. */
  private Stream<Pass> passesOf(List<JudgedRows.Group> groups, Range range) {
    Map<Integer, List<JudgedRows.Group>> levels =
        groups.stream()
            .collect(
                Collectors.groupingBy(JudgedRows.Group::level, TreeMap::new, Collectors.toList()));
    List<Pass> passes = new ArrayList<>();
    levels.forEach(
        (level, ofLevel) -> {
          for (List<Verdict> verdicts : statements.passes()) {
            long rows =
                ofLevel.stream()
                    .filter(group -> verdicts.contains(group.verdict()))
                    .mapToLong(JudgedRows.Group::rows)
                    .sum();
            passes.add(new Pass(verdicts, level, range, rows));
          }
        });
    return passes.stream().filter(pass -> pass.rows() > 0);
  }
}
