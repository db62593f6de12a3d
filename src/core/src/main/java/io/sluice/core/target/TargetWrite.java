package io.sluice.core.target;

import io.sluice.core.SluiceException;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes the valid rows to the target, and verifies each statement's row count against its flags.
 */
public final class TargetWrite {
  /** Fewer rows are sorted sooner than the database says whether they need it. */
  private static final long WORTH_ASKING = 10_000;

  private final PlannedStep load;
  private final Extract extract;
  private final Judgement judgement;
  private final JudgedRows delta;
  private final TargetWriter writer;
  private final Removals removals;

  public TargetWrite(PlannedStep load, Extract extract, Judgement judgement) {
    this.load = load;
    this.extract = extract;
    this.judgement = judgement;
    this.delta = judgement.delta(load);
    this.writer = load.dialect().targetWriter();
    this.removals = new Removals(load, judgement);
  }

  /** Whether the database may refuse a row that has passed all the checks. */
  public boolean mayBeRefused() {
    TableShape target = load.plan().target();
    Counts counts = judgement.counts();
    boolean touchesParents =
        counts.of(Count.UPDATED) + counts.of(Count.DELETED) + judgement.missing() > 0
            || load.clears();
    return target.hasHiddenRules()
        || !load.plan().checks().complete()
        || load.plan().referencesItself()
        || (touchesParents && !target.referencedBy().isEmpty());
  }

  /**
   * Fails, before anything is written, if a foreign key forbids one of the missing rows' deletes.
   */
  public void requireDeletable(Session session) {
    removals
        .firstReferenced(session)
        .ifPresent(
            message -> {
              throw SluiceException.failed(message);
            });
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
            : delta.groups(session, extract, chunk.rows());
    List<Pass> passes = passes(session, chunk, groups);
    boolean bulk = load.step().bulk() && !load.isDryRun() && !passes.isEmpty();
    Runnable restoreForeignKeys =
        bulk ? writer.suspendForeignKeys(session, load.plan().target()) : () -> {};
    allowSwaps(session);
    long cleared = chunk.first() ? removeBefore(session) : 0;
    passes.forEach(pass -> write(session, pass));
    cleared += chunk.last() ? removals.after(session) : 0;
    checkDeferred(session);
    WriteRefusedException.from(restoreForeignKeys);
    return JudgedRows.counts(groups).plus(Count.CLEARED, cleared);
  }

  /** A key that is deferrable may not be deferred yet. */
  void allowSwaps(Session session) {
    if (load.plan().checks().allowsSwaps()) {
      checkDeferred(session);
    }
  }

  /** Whether some rows can be written only after others. */
  boolean hasOrder() {
    return judgement.arranged() || load.plan().referencesItself();
  }

  long removeBefore(Session session) {
    return removals.before(session);
  }

  void checkDeferred(Session session) {
    WriteRefusedException.from(() -> writer.checkDeferredConstraints(session));
  }

  List<Pass> passes(Session session, Chunk chunk) {
    return passes(session, chunk, delta.groups(session, extract, chunk.rows()));
  }

  /** The part of a pass that lies within a range. */
  Pass narrowed(Session session, Pass pass, Range range) {
    return passesOf(delta.groups(session, extract, range), range)
        .filter(part -> Pass.ORDER.compare(part, pass) == 0)
        .findFirst()
        .orElse(new Pass(pass.verdict(), pass.level(), range, 0));
  }

  void write(Session session, Pass pass) {
    if (pass.rows() == 0) {
      return;
    }
    List<TargetRowsSql> statements = new TargetRowsSql(delta).statements(session, pass);
    WriteRefusedException.from(
        () -> verify(pass, statements.stream().mapToLong(sql -> write(session, pass, sql)).sum()));
  }

  private long write(Session session, Pass pass, TargetRowsSql sql) {
    TableShape target = load.plan().target();
    List<String> key = load.plan().keys().names();
    List<String> columns = sql.columns(pass.verdict());
    String rows = sql.query(pass, pass.rows() >= WORTH_ASKING && sql.arrivesInOrder(session));
    return switch (pass.verdict()) {
      case DELETE -> writer.delete(session, target, key, rows);
      case UPDATE ->
          writer.update(
              session,
              target,
              key,
              columns.stream().filter(column -> !key.contains(column)).toList(),
              rows);
      default -> writer.insert(session, target, columns, rows);
    };
  }

  private void verify(Pass pass, long written) {
    if (written != pass.rows()) {
      throw new WriteRefusedException(
          WriteRefusedException.Cause.ROW_COUNT,
          "%s reports %d rows %s instead of %d: a trigger, a rule or another writer is in the way"
              .formatted(
                  load.plan().target().name(),
                  written,
                  pass.verdict().count().label(),
                  pass.rows()));
    }
  }

  /** The early deletes of every chunk belong to the first. */
  private List<Pass> passes(Session session, Chunk chunk, List<JudgedRows.Group> groups) {
    Stream<Pass> own = passesOf(groups, chunk.rows());
    if (chunk.rows().equals(Range.ALL) || load.step().deleteWhen() == null) {
      return own.toList();
    }
    List<JudgedRows.Group> all =
        chunk.first() ? delta.groups(session, extract, Range.ALL) : List.of();
    return Stream.concat(
            passesOf(all, Range.ALL).filter(pass -> pass.level() == JudgedRows.EARLY),
            own.filter(pass -> pass.level() != JudgedRows.EARLY))
        .toList();
  }

  private static Stream<Pass> passesOf(List<JudgedRows.Group> groups, Range range) {
    Map<Pass, Long> rows = new TreeMap<>(Pass.ORDER);
    groups.stream()
        .filter(group -> group.verdict().writes())
        .forEach(
            group ->
                rows.merge(
                    new Pass(group.verdict(), group.level(), range, 0), group.rows(), Long::sum));
    return rows.entrySet().stream()
        .map(
            entry ->
                new Pass(
                    entry.getKey().verdict(), entry.getKey().level(), range, entry.getValue()));
  }
}
