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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The parameters' values with which a stack's open rows were read. A batch is one run's rows. */
public record Batches(ErrorStack stack) {
  private static final List<ErrorState> OPEN = List.of(ErrorState.REJECTED, ErrorState.HELD);
  private static final int MOST_LEAPS = 8;

  /** A batch for which nothing is noted, the run that read it, and the last of its open rows. */
  private record Unnoted(long batch, String runId, long lastArrival) {}

  /** Brings what is noted up to date, and returns the values by batch. */
  public Map<Long, Map<String, ParameterValue>> refresh(Session session) {
    // An earlier release made its stacks without it.
    stack.index(session, ErrorStack.BY_BATCH);
    Set<Long> open = open(session);
    prune(session, open);
    adopt(session, open);
    return parameters(session, open);
  }

  /** The values, by batch. */
  public Map<Long, Map<String, ParameterValue>> parameters(Session session) {
    return parameters(session, open(session));
  }

  /** No open row has an earlier batch, or arrived before it. */
  public long oldest(Session session) {
    return OPEN.stream()
        .flatMap(state -> next(session, state, -1).stream())
        .min(Long::compare)
        .orElse(0L);
  }

  private Map<Long, Map<String, ParameterValue>> parameters(Session session, Set<Long> open) {
    Map<Long, Map<String, ParameterValue>> values = new TreeMap<>();
    session.forEach(
        "select batch, parameter_values from %s where %s and %s"
            .formatted(table(session), isOurs(session), isAny(open)),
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
  private void prune(Session session, Set<Long> open) {
    session.execute(
        "delete from %s where %s and not (%s) and batch not in (%s)"
            .formatted(
                table(session),
                isOurs(session),
                isAny(open),
                StackJournal.needed(session, stack, "batch")));
  }

  /**
   * Brings the open rows that version 1 of the work schema stored up to date. They get their run's
   * values from its request, and count as older than the unknown keys of the runs after it.
   */
  private void adopt(Session session, Set<Long> open) {
    for (Unnoted old : unnoted(session, open)) {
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
  private List<Unnoted> unnoted(Session session, Set<Long> open) {
    Set<Long> batches = new TreeSet<>(open);
    session.forEach(
        "select batch from %s where %s".formatted(table(session), isOurs(session)),
        row -> batches.remove(row.getLong(1)));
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

  /** The first few are found by leaps through the index, since each may have a million rows. */
  private Set<Long> open(Session session) {
    Set<Long> batches = new TreeSet<>();
    for (ErrorState state : OPEN) {
      Optional<Long> batch = next(session, state, -1);
      for (int leaps = 0; batch.isPresent() && leaps < MOST_LEAPS; leaps++) {
        batches.add(batch.get());
        batch = next(session, state, batch.get());
      }
      batch.ifPresent(
          first ->
              batches.addAll(
                  session.list(
                      "select distinct batch from " + after(session, state, first - 1),
                      row -> row.getLong(1))));
    }
    return batches;
  }

  private Optional<Long> next(Session session, ErrorState state, long batch) {
    return session
        .first(
            "select coalesce(min(batch), -1) from " + after(session, state, batch),
            row -> row.getLong(1))
        .filter(found -> found >= 0);
  }

  private String after(Session session, ErrorState state, long batch) {
    return "%s where state = '%s' and batch > %d"
        .formatted(stack.sql(session), state.label(), batch);
  }

  private static String isAny(Set<Long> batches) {
    return batches.isEmpty()
        ? Sql.FALSE
        : "batch in (%s)".formatted(Sql.list(batches.stream().map(String::valueOf).toList()));
  }

  private String isOurs(Session session) {
    return "stack = " + stack.tag(session);
  }

  private static String table(Session session) {
    return session.database().work("error_batches");
  }
}
