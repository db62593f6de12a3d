package io.sluice.core.check;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.plan.Awaited;
import io.sluice.core.plan.Rule;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows whose parent, by a lookup into the step's own target, is another row of the load. */
record Kin(PlannedStep load) {
  /** The rounds of mapping that follow the first: each passes values down by one generation. */
  long pair(Session session, String mapped) {
    long rounds = 0;
    for (Awaited lookup : lookups()) {
      if (pairs(lookup).fill(session, pairsQuery(lookup, mapped)) > 0) {
        Generations generations = new Generations(load);
        long depth =
            generations.place(
                session, "select sl_child, sl_parent from " + pairs(lookup), Optional.empty());
        // A row in a circle can never be written after its parent.
        session.execute(
            "update %s set sl_rooted = 0 where sl_child not in (select sl_hit from %s)"
                .formatted(pairs(lookup), generations.placed()));
        rounds = Math.max(rounds, 1) + (lookup.isInherited() ? depth : 0);
      }
    }
    return rounds;
  }

  /** Notes what the parents have now. */
  void lend(Session session, String mapped) {
    for (Awaited lookup : lookups()) {
      List<String> columns =
          new ArrayList<>(
              List.of(
                  "k.sl_child",
                  "k.sl_number as " + parent(lookup),
                  "k.sl_parents as " + parents(lookup)));
      lookup.lent().forEach(lent -> columns.add(lent.value() + " as " + lent.name()));
      lent(lookup)
          .fill(
              session,
              "select %s from %s k join %s m on m.sl_row = k.sl_parent"
                  .formatted(Sql.list(columns), pairs(lookup), mapped));
    }
  }

  /** The staged rows with what their parents {@link #lend} them or, before that, with nulls. */
  String attach(String staged, boolean isLent) {
    Conversions conversions = load.conversions();
    List<String> columns = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (Awaited lookup : lookups()) {
      Map<String, SqlType> types = new LinkedHashMap<>();
      Stream.of(parent(lookup), parents(lookup))
          .forEach(name -> types.put(name, conversions.bigint()));
      lookup.lent().forEach(lent -> types.put(lent.name(), lent.type()));
      types.forEach(
          (name, type) -> columns.add(isLent ? name : conversions.nullOf(type) + " as " + name));
      if (isLent) {
        joins.add(
            "left join %s k%d on k%2$d.sl_child = r.sl_row"
                .formatted(lent(lookup), lookup.rule().number()));
      }
    }
    return columns.isEmpty()
        ? staged
        : "(select r.*, %s from %s r %s)"
            .formatted(Sql.list(columns), staged, String.join(" ", joins));
  }

  boolean isSought() {
    return !lookups().isEmpty();
  }

  /**
   * Rejects the rows whose parent does not load and all their descendants, and says whether there
   * were any.
   */
  boolean rejectOrphans(Session session, JudgedRows delta) {
    Map<Rule, String> queries = new LinkedHashMap<>();
    for (Awaited lookup : lookups()) {
      // As a condition of its own, sl_rooted would make DuckDB try each row with each.
      queries.put(
          lookup.rule(),
          """
          select k.sl_child, p.sl_row as sl_parent, %d as sl_rule, 0 as sl_replaceable from %s k
          join (select sl_row from %s where sl_aside is null and sl_fate is null and not sl_delete) c on c.sl_row = k.sl_child
          left join (select sl_row from %3$s where %s) p on p.sl_row = case when k.sl_rooted = 1 then k.sl_parent end"""
              .formatted(lookup.rule().number(), pairs(lookup), delta.table(), Ancestry.IS_VALID));
    }
    return isSought()
        && delta.whole()
        && new Dependencies(delta, load.table("kin")).rejectOrphans(session, queries);
  }

  /** The queries for the valid rows, each with a parent that must be written before it. */
  List<String> links(JudgedRows delta) {
    return lookups().stream()
        .map(
            lookup ->
                "select sl_child, sl_parent from %s k join %s d on d.sl_row = k.sl_child where %s"
                    .formatted(pairs(lookup), delta.table(), Ancestry.IS_VALID))
        .toList();
  }

  /** Of rows that share a key, the newest is the one that stays. */
  private String pairsQuery(Awaited lookup, String mapped) {
    List<String> offered =
        lookup.matched().stream()
            .map(column -> load.transform().find(column).orElseThrow().value())
            .toList();
    String among = " over (partition by " + Sql.list(offered);
    String several =
        load.keys().isEmpty()
            ? "count(*)%s) > 1".formatted(among)
            : "min(sl_key)%1$s) <> max(sl_key)%1$s)".formatted(among);
    String missed =
        load.transform().lookups().stream()
            .filter(match -> lookup.equals(match.awaited()))
            .findFirst()
            .orElseThrow()
            .missed();
    return """
        select c.sl_row as sl_child, p.sl_row as sl_parent, p.sl_parents, dense_rank() over (order by p.sl_row) as sl_number, 1 as sl_rooted
        from (select sl_row, %s from %s m where %s) c join (
          select sl_row, %s, case when %s then 2 else 1 end as sl_parents,
            row_number()%s order by case when sl_error_id is null then 0 else 1 end, sl_row desc) as sl_nth
          from (select sl_row, sl_error_id, %4$s, %s as sl_key from %2$s m where not sl_filtered and not sl_delete) m) p
        on %s and p.sl_nth = 1"""
        .formatted(
            Sql.list(lookup.sought()),
            mapped,
            missed,
            Sql.list(offered),
            several,
            among,
            load.keys().rowKey(),
            Sql.equal(offered, lookup.sought()));
  }

  private List<Awaited> lookups() {
    return load.transform().awaited().stream().filter(lookup -> !lookup.infers()).toList();
  }

  private static String parent(Awaited lookup) {
    return Awaited.parent(lookup.rule().number());
  }

  private static String parents(Awaited lookup) {
    return Awaited.parents(lookup.rule().number());
  }

  private WorkTable pairs(Awaited lookup) {
    return load.table("pairs" + lookup.rule().number());
  }

  private WorkTable lent(Awaited lookup) {
    return load.table("lent" + lookup.rule().number());
  }
}
