package io.sluice.core.errorstack.edits;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.ledger.Timestamps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A step's open rows or findings, by reason. A row with two reasons counts under both.
 *
 * @param edited how many of the open rows were fixed since a run last judged them
 * @param reasons the most frequent first
 */
public record StepSummary(
    String step, long rejected, long held, long found, long edited, List<Group> reasons) {

  private static final int MOST_GROUPS_AT_ONCE = 20_000;

  /**
   * The rows that one check refused.
   *
   * @param example the message of the first of them
   * @param stored their numbers by the minute in which they were stored
   */
  public record Group(
      String kind,
      String check,
      long rows,
      String example,
      @JsonIgnore Map<Instant, Long> stored) {}

  private record Check(String kind, String name) {}

  private static final class Tally {
    final Map<Instant, Long> stored = new HashMap<>();
    long rows;
    long firstId = Long.MAX_VALUE;

    void add(long moreRows, long id, Instant time) {
      rows += moreRows;
      firstId = Math.min(firstId, id);
      stored.merge(time.truncatedTo(ChronoUnit.MINUTES), moreRows, Long::sum);
    }
  }

  static StepSummary read(Session session, ErrorStack stack) {
    Map<Check, Tally> tallies = new HashMap<>();
    Map<String, Long> totals = new HashMap<>();
    String query =
        """
        select state, checks, stored_at, first_id, all_rows, edited_rows
        from (select min(id) as first_id, count(*) as all_rows, count(case when %2$s then 1 end) as edited_rows
          from %1$s where %3$s group by state, stored_at, %4$s) alike
        join %1$s on id = first_id"""
            .formatted(
                stack.sql(session),
                ErrorRow.IS_EDITED,
                RowSearch.inStates(Selection.LISTED_STATES),
                session.dialect().syntax().groupingKey("checks"));
    Session.RowConsumer group =
        row -> {
          long rows = row.getLong("all_rows");
          long id = row.getLong("first_id");
          Instant time = Objects.requireNonNull(Timestamps.read(row, "stored_at"));
          totals.merge(row.getString("state"), rows, Long::sum);
          totals.merge("edited", row.getLong("edited_rows"), Long::sum);
          Reason.listOf(row.getString("checks")).stream()
              .map(reason -> new Check(reason.kind(), reason.check()))
              .distinct()
              .forEach(
                  check ->
                      tallies.computeIfAbsent(check, first -> new Tally()).add(rows, id, time));
        };
    // A list lets the database use several cores, but only a cursor bounds the memory.
    if (session
            .list(
                query + " limit " + MOST_GROUPS_AT_ONCE,
                row -> {
                  group.accept(row);
                  return true;
                })
            .size()
        == MOST_GROUPS_AT_ONCE) {
      tallies.clear();
      totals.clear();
      session.forEach(query, group);
    }
    List<Group> groups = new ArrayList<>();
    tallies.forEach(
        (check, tally) ->
            groups.add(
                new Group(
                    check.kind(),
                    check.name(),
                    tally.rows,
                    example(session, stack, check, tally.firstId),
                    Map.copyOf(tally.stored))));
    groups.sort(
        Comparator.comparingLong(Group::rows)
            .reversed()
            .thenComparing(Group::kind)
            .thenComparing(Group::check));
    return new StepSummary(
        stack.step(),
        totals.getOrDefault(ErrorState.REJECTED.label(), 0L),
        totals.getOrDefault(ErrorState.HELD.label(), 0L),
        totals.getOrDefault(ErrorState.FOUND.label(), 0L),
        totals.getOrDefault("edited", 0L),
        List.copyOf(groups));
  }

  StepSummary withReasons(List<Group> others) {
    return new StepSummary(step, rejected, held, found, edited, others);
  }

  public long open() {
    return rejected + held;
  }

  private static String example(Session session, ErrorStack stack, Check check, long id) {
    return session
        .first(
            "select reasons from %s where id = %d".formatted(stack.sql(session), id),
            row -> Reason.listOf(row.getString(1)))
        .orElse(List.of())
        .stream()
        .filter(reason -> check.equals(new Check(reason.kind(), reason.check())))
        .map(Reason::message)
        .findFirst()
        .orElse("");
  }
}
