package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A step's open rows or findings, by reason. A row with two reasons counts under both.
 *
 * @param edited how many of the open rows were fixed since a run last judged them
 * @param reasons the most frequent first
 */
public record StepSummary(
    String step, long rejected, long held, long found, long edited, List<Group> reasons) {

  /**
   * The rows that one check refused.
   *
   * @param example the message of the first of them
   */
  public record Group(String kind, String check, long rows, String example) {}

  private record Check(String kind, String name) {}

  private record Tally(long rows, long firstId) {
    Tally plus(Tally other) {
      return new Tally(rows + other.rows, Math.min(firstId, other.firstId));
    }
  }

  static StepSummary read(Session session, ErrorStack stack) {
    Map<Check, Tally> tallies = new HashMap<>();
    Map<String, Long> totals = new HashMap<>();
    session.forEach(
        "select state, checks, count(*), min(id), count(case when %s then 1 end) from %s where %s group by state, checks"
            .formatted(
                ErrorRow.IS_EDITED,
                stack.sql(session),
                Sql.or(ErrorState.IS_OPEN, "state = 'found'")),
        row -> {
          Tally tally = new Tally(row.getLong(3), row.getLong(4));
          totals.merge(row.getString(1), tally.rows(), Long::sum);
          totals.merge("edited", row.getLong(5), Long::sum);
          Reason.listOf(row.getString(2)).stream()
              .map(reason -> new Check(reason.kind(), reason.check()))
              .distinct()
              .forEach(check -> tallies.merge(check, tally, Tally::plus));
        });
    List<Group> groups = new ArrayList<>();
    tallies.forEach(
        (check, tally) ->
            groups.add(
                new Group(
                    check.kind(),
                    check.name(),
                    tally.rows(),
                    example(session, stack, check, tally.firstId()))));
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
