package io.sluice.core.errorstack;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The parameters' values with which a stack's open rows were read. A batch is one run's rows. */
public record Batches(ErrorStack stack) {
  /** A batch for which nothing is noted, the run that read it, and the last of its open rows. */
  private record Unnoted(long batch, String runId, long lastArrival) {}

  /** The values, by batch. */
  public Map<Long, Map<String, ParameterValue>> parameters(Session session) {
    Map<Long, Map<String, ParameterValue>> values = new TreeMap<>();
    session.forEach(
        "select batch, parameter_values from %s where %s and batch in (%s)"
            .formatted(table(session), isOurs(session), openBatches(session)),
        row ->
            values.put(
                row.getLong(1),
                Json.read(row.getString(2), new TypeReference<Map<String, ParameterValue>>() {})));
    return values;
  }

  /**
   * The condition on the stack for the rows that were read with a run's values of some parameters.
   */
  public String readWith(Session session, Collection<String> names, Parameters run) {
    if (names.isEmpty()) {
      return Sql.TRUE;
    }
    List<String> others = new ArrayList<>();
    parameters(session)
        .forEach(
            (batch, values) -> {
              if (names.stream()
                  .anyMatch(
                      name ->
                          values.containsKey(name) && !run.value(name).equals(values.get(name)))) {
                others.add(batch.toString());
              }
            });
    return others.isEmpty() ? Sql.TRUE : "batch not in (%s)".formatted(Sql.list(others));
  }

  /** Notes a batch's values, unless they are known. */
  public void add(Session session, long batch, Map<String, ParameterValue> values) {
    if (!session.exists(
        "%s where %s and batch = %d".formatted(table(session), isOurs(session), batch))) {
      session.execute(
          "insert into %s (stack, batch, parameter_values) values (%s, ?, ?)"
              .formatted(table(session), stack.tag(session)),
          batch,
          Json.write(values));
    }
  }

  /** Forgets the batches that have no open row, and none that an undo would open. */
  public void prune(Session session) {
    session.execute(
        "delete from %s where %s and batch not in (%s) and batch not in (%s)"
            .formatted(
                table(session),
                isOurs(session),
                openBatches(session),
                StackJournal.needed(session, stack, "batch")));
  }

  /**
   * Brings the open rows that version 1 of the work schema stored up to date. They get their run's
   * values from its request, and count as older than the unknown keys of the runs after it.
   */
  public void adopt(Session session) {
    for (Unnoted old : unnoted(session)) {
      add(
          session,
          old.batch(),
          new RunLog(session, old.runId()).request().map(RunRequest::parameters).orElse(Map.of()));
      if (hasLoadedSince(session, old.runId())) {
        BroughtKeys.addUnknown(session, stack, old.lastArrival());
      }
    }
  }

  /** A row that took over an older one's id kept its run_id too, so other rows are asked first. */
  private List<Unnoted> unnoted(Session session) {
    List<Long> batches =
        session.list(
            "%s and batch not in (select batch from %s where %s)"
                .formatted(openBatches(session), table(session), isOurs(session)),
            row -> row.getLong(1));
    if (batches.isEmpty()) {
      return List.of();
    }
    return session.list(
        """
        select batch, coalesce(min(case when arrival = id then e.run_id end), min(r.run_id), min(e.run_id)), max(arrival)
        from %s e left join (%s) r on r.run_id = e.last_run_id
        where batch in (%s) group by batch"""
            .formatted(
                stack.sql(session),
                new Runs(session).thatLoad(),
                Sql.list(batches.stream().map(String::valueOf).toList())),
        row -> new Unnoted(row.getLong(1), row.getString(2), row.getLong(3)));
  }

  private boolean hasLoadedSince(Session session, String runId) {
    List<String> names = new ArrayList<>(List.of(stack.step()));
    session.forEach(
        "select former_name from %s where mapping = ? and kind = 'STEP' and present_name = ?"
            .formatted(session.database().work("renames")),
        row -> names.add(row.getString(1)),
        stack.mapping(),
        stack.step());
    return new StepHistory(session, stack.mapping(), names).hasLoadedAfter(runId);
  }

  private String openBatches(Session session) {
    return "select distinct batch from " + stack.open(session, Sql.TRUE);
  }

  private String isOurs(Session session) {
    return "stack = " + stack.tag(session);
  }

  private static String table(Session session) {
    return session.database().work("error_batches");
  }
}
