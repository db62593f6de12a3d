package io.sluice.core.position;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.step.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a provided source stands, for one set of parameter values. It is stored as JSON.
 *
 * @param target as written, for a watermark
 * @param loadedRows how many rows after the position are loaded already, in chunks
 * @param halfLoadedBy the run that committed some chunks, if it is unknown which rows they were
 */
record SourceState(
    String definition,
    Map<String, String> parameters,
    @Nullable String target,
    @Nullable String position,
    long loadedRows,
    @Nullable String halfLoadedBy,
    @Nullable Pending pending) {
  private static final String THIS_STEP =
      " where mapping = ? and step_name = ? and kind = 'source'";

  /** A read whose load has not ended. It began so many rows after {@code from}. */
  record Pending(String runId, @Nullable String from, long skipped, @Nullable String to) {}

  /** Those of the step, in a list that the caller may change. */
  static List<SourceState> all(Session session, Execution execution) {
    return new ArrayList<>(
        session.list(
            "select memory from %s%s order by scope"
                .formatted(session.database().work("positions"), THIS_STEP),
            row -> Json.read(row.getString(1), SourceState.class),
            execution.run().mapping(),
            execution.step().name()));
  }

  static void replaceAll(Session session, Execution execution, List<SourceState> states) {
    String table = session.database().work("positions");
    String mapping = execution.run().mapping();
    String step = execution.step().name();
    session.execute("delete from " + table + THIS_STEP, mapping, step);
    for (int scope = 0; scope < states.size(); scope++) {
      session.execute(
          "insert into %s (mapping, step_name, kind, scope, mark, memory) values (?, ?, 'source', ?, ?, ?)"
              .formatted(table),
          mapping,
          step,
          scope,
          states.get(scope).position(),
          Json.write(states.get(scope)));
    }
  }

  boolean isPendingFor(String runId) {
    return pending != null && pending.runId().equals(runId);
  }

  boolean hasMoved() {
    return position != null || loadedRows > 0 || halfLoadedBy != null;
  }

  SourceState at(
      @Nullable String reached, long rows, @Nullable String run, @Nullable Pending read) {
    return new SourceState(definition, parameters, target, reached, rows, run, read);
  }
}
