package io.sluice.core.undo.journal;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.StackJournal;
import io.sluice.core.ledger.Scratch;
import java.time.LocalDateTime;
import java.util.List;

/** The entries of one run's journal, and the tables that belong to them. */
public record Entries(Session session, String runId) {
  /** The low bits of a number tell the steps of all runs apart; the high ones count. */
  private static final int STEP_BITS = 36;

  public <T extends Entry> List<T> all(Class<T> type) {
    return session.list(
        "select detail from %s where run_id = ? and kind = ? order by entry"
            .formatted(table(session)),
        row -> Json.read(row.getString(1), type),
        runId,
        type.getSimpleName());
  }

  /** Steps that run side by side may count alike, but then neither depends on the other. */
  long nextNumber(String step) {
    long last =
        session.number(
            "select max(entry) from %s where run_id = ?".formatted(table(session)), runId);
    return (((last >> STEP_BITS) + 1) << STEP_BITS)
        + Long.parseLong(Digests.shortHash(runId + " " + step, STEP_BITS / 4), 16);
  }

  void add(Entry entry, LocalDateTime keptUntil) {
    session.execute(
        "insert into %s (run_id, entry, kind, detail, kept_until) values (?, ?, ?, ?, ?)"
            .formatted(table(session)),
        runId,
        entry.number(),
        entry.getClass().getSimpleName(),
        Json.write(entry),
        keptUntil);
  }

  void replace(Entry entry) {
    session.execute(
        "update %s set detail = ? where run_id = ? and entry = ?".formatted(table(session)),
        Json.write(entry),
        runId,
        entry.number());
  }

  /** Forgets a write that has been taken back before the rest. */
  public void remove(Entry.Write write) {
    write.images().removeAll(session);
    session.execute(
        "delete from %s where run_id = ? and entry = ?".formatted(table(session)),
        runId,
        write.number());
  }

  /** Removes the whole journal. It commits on some databases, and can be repeated. */
  public void drop() {
    lock();
    new Scratch(prefix()).dropAll(session);
    all(Entry.State.class)
        .forEach(state -> state.tables().values().forEach(images -> images.removeAll(session)));
    StackJournal.drop(session, runId);
    session.execute("delete from %s where run_id = ?".formatted(table(session)), runId);
  }

  /** Keeps others from undoing the run or purging its journal. */
  public void lock() {
    session.dialect().locks().lock(session, "undo " + runId);
  }

  /** Lets the journal be purged at once. */
  public void expire() {
    session.execute(
        "update %s set kept_until = ? where run_id = ?".formatted(table(session)),
        session.database().now(),
        runId);
  }

  /** The runs that have an entry whose time is up. That of the run may be later. */
  public static List<String> runsDue(Session session) {
    return session.list(
        "select distinct run_id from %s where kept_until <= ?".formatted(table(session)),
        row -> row.getString(1),
        session.database().now());
  }

  /** How the names of the tables with the run's images start. */
  String prefix() {
    return "u$_" + Digests.shortHash(runId, 12) + "_";
  }

  private static String table(Session session) {
    return session.database().work("undo_entries");
  }
}
