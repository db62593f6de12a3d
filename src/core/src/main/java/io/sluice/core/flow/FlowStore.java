package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Note;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What flows keep in the work schema: a run's computed nodes, and sequences. */
record FlowStore(Session session) {

  /**
   * A node as a run computed it.
   *
   * @param rows null where there was no file to read
   * @param notes what to say of its files, or of rows that found no match
   */
  record Computed(
      @Nullable Relation rows,
      Map<String, String> filesReadOnce,
      List<String> unsettled,
      List<Note> notes) {
    // Version 1 of the work schema stored none.
    Computed {
      notes = Objects.requireNonNullElse(notes, List.of());
    }
  }

  /** Also keeps the run's other jobs from computing the node until this transaction ends. */
  Optional<Computed> find(String runId, String node) {
    lock(runId, node);
    return session.first(
        "select result from " + work("flow_nodes") + " where run_id = ? and node = ?",
        row -> Json.read(row.getString(1), Computed.class),
        runId,
        node);
  }

  void lock(String runId, String node) {
    session.dialect().locks().lock(session, "flow node " + runId + " " + node);
  }

  void save(String runId, String node, Computed computed) {
    session.execute(
        "insert into " + work("flow_nodes") + " (run_id, node, result) values (?, ?, ?)",
        runId,
        node,
        Json.write(computed));
  }

  void forget(String runId, String node) {
    session.execute(
        "delete from " + work("flow_nodes") + " where run_id = ? and node = ?", runId, node);
  }

  /** The next value of a sequence, which no other run can read until this transaction ends. */
  long nextValue(String mapping, String node, long start) {
    session.dialect().locks().lock(session, "flow sequence " + mapping + " " + node);
    return Math.max(
        start,
        session
            .first(
                "select next_value from "
                    + work("flow_sequences")
                    + " where mapping = ? and node = ?",
                row -> row.getLong(1),
                mapping,
                node)
            .orElse(start));
  }

  void advance(String mapping, String node, long next) {
    String sequences = work("flow_sequences");
    if (session.exists(sequences + " where mapping = ? and node = ?", mapping, node)) {
      session.execute(
          "update " + sequences + " set next_value = ? where mapping = ? and node = ?",
          next,
          mapping,
          node);
    } else {
      session.execute(
          "insert into " + sequences + " (mapping, node, next_value) values (?, ?, ?)",
          mapping,
          node,
          next);
    }
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
