package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.WorkTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The rows that want a unique value which a target row has. They may take it if the step deletes
 * that row, or updates it to other values, and are then written after it.
 *
 * @param uniques the keys on which some row wants such a value
 */
record Handovers(JudgedRows delta, List<Checks.Unique> uniques) {
  static Handovers find(Session session, JudgedRows delta, List<Checks.Unique> checked) {
    return new Handovers(
        delta,
        checked.stream()
            .filter(Checks.Unique::againstTarget)
            .filter(
                unique ->
                    session.exists(
                        "%s where %s is not null".formatted(delta.table(), unique.owner())))
            .toList());
  }

  /** Rejects the rows whose values stay taken, and says whether there were any. */
  boolean rejectTaken(
      Session session, UnaryOperator<String> isRemoved, Optional<Checks.Unique> twinnedKey) {
    Map<Rule, String> queries = new LinkedHashMap<>();
    for (Checks.Unique unique : uniques) {
      queries.put(
          unique.rule().where(Sql.FALSE, unique.takenMessage()),
          edgesOf(unique, isRemoved, Dependencies.replaceable(delta.load(), twinnedKey)));
    }
    return !queries.isEmpty() && new Dependencies(delta, edges()).rejectOrphans(session, queries);
  }

  /** Rejects the rows that wait for each other's values, of which none can be written first. */
  boolean rejectSwaps(Session session) {
    List<Checks.Unique> immediate = immediate();
    if (!any(session, immediate)) {
      return false;
    }
    Generations generations = new Generations(delta.load());
    generations.place(session, links(immediate), Optional.empty());
    Texts texts = delta.load().texts();
    long rejected = 0;
    for (Checks.Unique unique : immediate) {
      rejected +=
          delta.reject(
              session,
              unique
                  .rule()
                  .where(
                      Sql.FALSE,
                      texts.concat(
                          unique.takenMessage(),
                          texts.literal(
                              ", and rows can swap values only under a deferrable constraint"))),
              "select sl_child as sl_hit from (%s) e left join %s p on p.sl_hit = e.sl_parent where p.sl_hit is null"
                  .formatted(links(List.of(unique)), generations.placed()));
    }
    return rejected > 0;
  }

  /** The keys that the database checks at each row. */
  List<Checks.Unique> immediate() {
    return uniques.stream().filter(unique -> !unique.deferred()).toList();
  }

  /** Whether a valid row takes a value of one of these keys from an update. */
  boolean any(Session session, List<Checks.Unique> keys) {
    return !keys.isEmpty() && session.exists("(" + links(keys) + ") links");
  }

  /** Each such row as {@code sl_child}, with that update as {@code sl_parent}. */
  String links(List<Checks.Unique> keys) {
    return "select sl_child, sl_parent from %s e join %s d on d.sl_row = e.sl_child where %s and %s"
        .formatted(
            edges(),
            delta.table(),
            Sql.or(keys.stream().map(unique -> "sl_rule = " + unique.rule().number()).toList()),
            Verdict.isAny(Verdict.INSERT, Verdict.UPDATE));
  }

  /** Rows that are bad already are among the children, so that they get all their reasons. */
  private String edgesOf(
      Checks.Unique unique, UnaryOperator<String> isRemoved, String replaceable) {
    List<String> kept = Sql.numbered("sl_kept", unique.parts().size());
    String takers =
        "(select sl_row, %s as sl_owner, %s from %s where %s)"
            .formatted(
                unique.owner(),
                Sql.list(unique.values()),
                delta.table(),
                Sql.and(unique.owner() + " is not null", Sql.not(isRemoved.apply(unique.owner()))));
    // In a left join, the last condition would make DuckDB try each row with each.
    return """
        select c.sl_row as sl_child, freed.sl_parent, %d as sl_rule, freed.sl_replaceable from %s c left join (
          select t.sl_row as sl_taker, sl_parent, sl_replaceable from %2$s t
          join (select sl_row as sl_parent, %3$s as sl_updated, %4$s as sl_replaceable, %5$s as sl_applies, %6$s from %7$s where %8$s) p
          on sl_updated = sl_owner and %9$s) freed on sl_taker = c.sl_row"""
        .formatted(
            unique.rule().number(),
            takers,
            delta.load().keys().rowKey(),
            replaceable,
            unique.applies(),
            Sql.list(Sql.named(unique.values(), kept)),
            delta.table(),
            Verdict.isAny(Verdict.UPDATE),
            Sql.not(Sql.and("sl_applies", Sql.equal(kept, unique.values()))));
  }

  private WorkTable edges() {
    return delta.load().table("handovers");
  }
}
