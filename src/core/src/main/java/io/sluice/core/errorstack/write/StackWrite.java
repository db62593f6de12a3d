package io.sluice.core.errorstack.write;

import io.sluice.core.check.Asides;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Column;
import io.sluice.core.database.Relay;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.plan.Texts;
import io.sluice.core.plan.Unit;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.Chunk;
import io.sluice.core.undo.journal.Journal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Brings the error stack into line with the verdicts on a chunk's rows. */
public final class StackWrite {
  private static final String IS_NEW = "sl_error_id is null";

  private final Session session;
  private final PlannedStep load;
  private final Extract extract;
  private final Judgement judgement;
  private final JudgedRows delta;
  private final Texts texts;
  private final ErrorStack stack;
  private final String now;

  private @Nullable Ahead ahead;
  private long stored;
  private long lastId;

  /** New rows that are being worked out on a second connection. */
  private record Ahead(StackRows rows, Relay relay) {}

  /** Comes before the session's other writes, since it may have to make the stack. */
  public StackWrite(Session session, PlannedStep load, Extract extract, Judgement judgement) {
    this.session = session;
    this.now = session.dialect().syntax().timestamp(session.database().now());
    this.load = load;
    this.extract = extract;
    this.judgement = judgement;
    this.delta = judgement.delta(load);
    this.texts = load.texts();
    this.stack =
        ErrorStack.ensure(
            session, load.run().mapping(), load.step().name(), load.plan().keys().signature());
  }

  /** Has many new bad rows worked out while the session writes the target. */
  public void readAhead(Chunk chunk) {
    long count =
        judgement.groups().stream()
            .filter(group -> !group.recycled() && group.verdict().goesToStack())
            .mapToLong(JudgedRows.Group::rows)
            .sum();
    // Fixed rows draw on the stack, which the session is about to change.
    if (!chunk.equals(Chunk.WHOLE) || count < Relay.WORTH_IT || extract.fixed() > 0) {
      return;
    }
    ReasonCounts reasons = ReasonCounts.of(session, delta, delta.within(chunk.rows()));
    StackRows rows = rows(newlyBad(chunk), state(), reasons, stack.nextId(session) - 1);
    // A sort does all its work before its first row is taken.
    String query = rows.added(now, judgement.replaces()) + " order by sl_arrival";
    load.dialect()
        .bulkLoader()
        .relay(session, stack.table(), rows.columns(), query)
        .ifPresent(
            relay -> {
              session.atEnd(relay::close);
              ahead = new Ahead(rows, relay);
            });
  }

  /** Closes, updates and adds rows, and returns how many it has left open. */
  public long write(Chunk chunk, Counts counts) {
    long open = writeRows(chunk, counts);
    new KeyWrite(delta, extract, stack)
        .write(session, chunk, stored, stored > 0 ? lastId : stack.nextId(session) - 1);
    return open;
  }

  private long writeRows(Chunk chunk, Counts counts) {
    boolean anyBad = counts.of(Count.REJECTED) + counts.of(Count.HELD) > 0;
    if (!anyBad && !judgement.replaces() && counts.of(Count.RECYCLED) == 0) {
      return 0;
    }
    String within = delta.within(chunk.rows());
    ReasonCounts reasons =
        ahead != null
            ? ahead.rows().reasons()
            : anyBad ? ReasonCounts.of(session, delta, within) : new ReasonCounts(load, Map.of());
    reasons.record(session);
    if (judgement.replaces()) {
      supersede(chunk);
    }

    long open = 0;
    if (counts.of(Count.RECYCLED) > 0) {
      String recycled =
          Sql.and(
              within, "sl_error_id is not null", Sql.not("sl_aside = " + Verdict.SUPERSEDED.sql()));
      rejudge(Sql.and(recycled, Sql.not(Verdict.isBad())), reasons);
      open += rejudge(Sql.and(recycled, Verdict.isBad()), reasons);
    }
    if (anyBad) {
      long newlyBad = counts.of(Count.REJECTED) + counts.of(Count.HELD) - open;
      open += store(newlyBad(chunk), newlyBad, state(), reasons, judgement.replaces());
      if (newlyBad > 0) {
        new Batches(stack).add(session, extract.batch(), load.run().request().parameters());
      }
    }

    stack.changed(session);
    return open;
  }

  /** Stores copies of the bad rows that meet a condition, to be read and never recycled. */
  public void trace(String condition) {
    String bad = Sql.and(delta.within(Range.ALL), Verdict.isBad(), condition);
    ReasonCounts reasons = ReasonCounts.of(session, delta, bad);
    reasons.record(session);
    store(
        bad,
        session.number("select count(*) from %s where %s".formatted(delta.table(), bad)),
        texts.literal(ErrorState.TRACED.label()),
        reasons,
        false);
    stack.changed(session);
  }

  /** An old row closes with the first new one that replaces it, so that no abort leaves it open. */
  private void supersede(Chunk chunk) {
    String due =
        Sql.or(delta.hasRow("by_row", chunk.rows()), chunk.last() ? "by_row is null" : Sql.FALSE);
    update(
        Map.of("state", texts.literal(ErrorState.SUPERSEDED.label())),
        "select error_id as sl_id from %s where %s".formatted(Asides.replacedRows(load), due));
  }

  private long rejudge(String condition, ReasonCounts reasons) {
    Map<String, String> assignments = new LinkedHashMap<>();
    assignments.put("state", "s.sl_state");
    assignments.put("reasons", "coalesce(s.sl_why, t.reasons)");
    assignments.put("checks", "coalesce(s.sl_checks, t.checks)");
    assignments.put("row_key", "s.sl_key");
    assignments.put("line_key", "s.sl_line_key");
    load.unit().ifPresent(unit -> assignments.put("unit_key", "s." + Unit.COLUMN));
    return update(
        assignments,
        "select sl_error_id as sl_id, %s from %s where %s"
            .formatted(StackRows.verdictColumns(load, state(), reasons), delta.table(), condition));
  }

  /** Stores rows in input order. One that is an open row's heir takes its place instead. */
  private long store(
      String condition, long count, String state, ReasonCounts reasons, boolean withHeirs) {
    if (count == 0) {
      return 0;
    }
    stored = count;
    lastId = stack.reserveIds(session, count);
    StackRows rows = rows(condition, state, reasons, lastId);
    long inherited = 0;
    if (withHeirs) {
      Map<String, String> assignments = new LinkedHashMap<>();
      rows.values().keySet().forEach(column -> assignments.put(column, "s." + column));
      inherited = update(assignments, rows.heirs());
    }
    // Another step of the mapping may have taken the ids meanwhile.
    if (ahead != null && ahead.rows().equals(rows)) {
      return inherited + ahead.relay().insert();
    }
    return inherited
        + session.execute(
            "insert into %s (%s)\n%s"
                .formatted(
                    stack.sql(session),
                    Sql.list(rows.columns().stream().map(Column::name).toList()),
                    rows.added(now, withHeirs)));
  }

  private StackRows rows(String condition, String state, ReasonCounts reasons, long idBefore) {
    return new StackRows(delta, extract, stack.sql(session), condition, state, reasons, idBefore);
  }

  private String newlyBad(Chunk chunk) {
    return Sql.and(delta.within(chunk.rows()), IS_NEW, Verdict.isBad());
  }

  private String state() {
    return StackRows.stateByVerdict(texts);
  }

  private long update(Map<String, String> changes, String rows) {
    Journal.of(session, load).changingErrors(stack, rows);
    Map<String, String> assignments = new LinkedHashMap<>(changes);
    assignments.put("last_run_id", load.runId());
    assignments.put("revision", "t.revision + 1");
    assignments.put("changed_at", now);
    return session.execute(
        load.syntax().update(stack.sql(session), assignments, "(" + rows + ")", "t.id = s.sl_id"));
  }
}
