package io.sluice.core.errorstack;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import io.sluice.core.database.Database;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunRequest;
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

  /** Forgets the batches that have no open row. */
  public void prune(Session session) {
    session.execute(
        "delete from %s where %s and batch not in (%s)"
            .formatted(table(session), isOurs(session), openBatches(session)));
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
          session
              .first(
                  "select request from %s where run_id = ?"
                      .formatted(session.database().work("run_log")),
                  row -> Json.read(row.getString(1), RunRequest.class).parameters(),
                  old.runId())
              .orElse(Map.of()));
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
        from %s e left join %s r on r.run_id = e.last_run_id and r.mode = 'run'
        where batch in (%s) group by batch"""
            .formatted(
                stack.sql(session),
                session.database().work("run_log"),
                Sql.list(batches.stream().map(String::valueOf).toList())),
        row -> new Unnoted(row.getLong(1), row.getString(2), row.getLong(3)));
  }

  private boolean hasLoadedSince(Session session, String runId) {
    Database database = session.database();
    return session.exists(
        """
        %1$s s join %2$s r on r.run_id = s.run_id
        where s.mapping = ? and r.mode in ('run', 'replay')
          and (s.step_name = ? or s.step_name in (select former_name from %3$s n where n.mapping = s.mapping and kind = 'STEP' and present_name = ?))
          and rows_inserted + rows_updated + rows_unchanged + rows_deleted > 0
          and not exists (select 1 from %1$s own where own.run_id = ? and own.step_name = s.step_name and own.started_at >= s.started_at)"""
            .formatted(
                database.work("step_log"), database.work("run_log"), database.work("renames")),
        stack.mapping(),
        stack.step(),
        stack.step(),
        runId);
  }

  private String openBatches(Session session) {
    return "select distinct batch from %s where %s"
        .formatted(stack.sql(session), ErrorState.IS_OPEN);
  }

  private String isOurs(Session session) {
    return "stack = " + stack.tag(session);
  }

  private static String table(Session session) {
    return session.database().work("error_batches");
  }
}
