package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Keys;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Orders rows so that parents are written before their children, and a unique value is freed before
 * it is taken.
 */
public record WriteOrder(JudgedRows delta) {

  /** Where one statement can insert a whole tree, only the updates that refer to it must wait. */
  void afterInserts(Session session) {
    delta.update(
        session,
        Map.of(SystemColumn.LEVEL.sql(), "1"),
        delta.hits(
            Sql.and(
                Verdict.isAny(Verdict.UPDATE),
                "sl_row in (select sl_child from %s)".formatted(Ancestry.edges(delta.load())))));
  }

  /**
   * Gives each row a level below its parents', and a place: its own in the input, or that of its
   * latest ancestor. Rows in a cycle and their descendants share a place after those. The late
   * deletes follow in the same way, but children first.
   */
  public void arrange(Session session) {
    arrange(session, Optional.empty());
  }

  /** The same, where a row that takes a unique value is a child of the update that frees it. */
  void arrange(Session session, Optional<Handovers> handovers) {
    Generations generations = new Generations(delta.load());
    Optional<WorkTable> all = Optional.of(delta.table()).filter(unused -> delta.whole());
    long depth =
        generations.place(
            session, links(handovers.map(found -> found.links(found.immediate()))), all);
    String level =
        "case when t.sl_level in (%d, %d) then t.sl_level else coalesce(s.sl_depth, %d) end"
            .formatted(JudgedRows.EARLY, JudgedRows.LATE, depth + 1);
    String place = Sql.when("t." + SystemColumn.SEQ + " is not null", "s.sl_new_seq");
    if (delta.whole()) {
      delta.update(
          session,
          Map.of(SystemColumn.LEVEL.sql(), level, SystemColumn.SEQ.sql(), place),
          places(generations));
    } else {
      delta.update(
          session,
          Map.of(SystemColumn.LEVEL.sql(), level),
          "select * from " + generations.placed());
    }
    // Under a deferred key the statements' order is free, but each commit must find it whole.
    Optional<Handovers> deferred =
        handovers.filter(found -> !found.immediate().equals(found.uniques()));
    if (delta.load().resumes() && deferred.isPresent()) {
      generations.place(session, links(deferred.map(found -> found.links(found.uniques()))), all);
      delta.update(session, Map.of(SystemColumn.SEQ.sql(), place), places(generations));
    }
    delta.table().index(session, SystemColumn.LEVEL.sql());
    delta.table().analyze(session);
  }

  private String places(Generations generations) {
    return """
       select d.sl_row as sl_hit, p.sl_depth,
         dense_rank() over (order by case when d.sl_level = %d then 1 else 0 end,
           coalesce(p.sl_place, %d), p.sl_depth, p.sl_hit) as sl_new_seq
       from %s d left join %s p on p.sl_hit = d.sl_row"""
        .formatted(JudgedRows.LATE, Long.MAX_VALUE, delta.table(), generations.placed());
  }

  private String links(Optional<String> ofHandovers) {
    List<String> links = new ArrayList<>(ofHandovers.stream().toList());
    links.addAll(new Kin(delta.load()).links(delta));
    if (delta.load().plan().referencesItself()) {
      links.add(
          "select sl_child, sl_parent from %s e join %s d on d.sl_row = e.sl_child where %s%s"
              .formatted(
                  Ancestry.edges(delta.load()),
                  delta.table(),
                  Ancestry.IS_VALID,
                  linksOfDeletes()));
    }
    return String.join("\nunion all\n", links);
  }

  /** More links: the delete of a target row waits for those of the rows that refer to it. */
  private String linksOfDeletes() {
    PlannedStep load = delta.load();
    if (load.step().deleteWhen() == null) {
      return "";
    }
    Keys keys = load.keys();
    return load.checks().selfReferences().stream()
        .map(
            reference ->
                """

                union all
                select later.sl_row, sooner.sl_row
                from %1$s sooner join %2$s c on %3$s join %2$s p on %4$s join %1$s later on %5$s
                where sooner.sl_level = %6$d and later.sl_level = %6$d and later.sl_row <> sooner.sl_row"""
                    .formatted(
                        delta.table(),
                        load.target(),
                        Sql.equal(quoted("c", keys.names()), Sql.of("sooner", keys.values())),
                        Sql.equal(
                            quoted("p", reference.parentColumns()),
                            quoted("c", reference.rule().columns())),
                        Sql.equal(quoted("p", keys.names()), Sql.of("later", keys.values())),
                        JudgedRows.LATE))
        .collect(Collectors.joining());
  }

  private List<String> quoted(String alias, List<String> columns) {
    return Sql.of(alias, columns.stream().map(delta.load().syntax()::quote).toList());
  }
}
