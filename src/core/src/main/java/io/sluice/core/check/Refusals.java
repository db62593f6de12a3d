package io.sluice.core.check;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Rule;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The rows that the database has been found to refuse, each under a rule and with its message.
 *
 * @param rules those under which there are any
 */
public record Refusals(PlannedStep load, Set<Integer> rules) {

  public static void create(Session session, PlannedStep load) {
    Conversions conversions = load.conversions();
    table(load)
        .create(
            session,
            List.of(
                new Column("sl_rule", conversions.bigint()),
                new Column(SystemColumn.ROW.sql(), conversions.bigint()),
                new Column("sl_message", conversions.text())));
  }

  public static Refusals read(Session session, PlannedStep load) {
    return new Refusals(
        load,
        Set.copyOf(
            session.list("select distinct sl_rule from " + table(load), row -> row.getInt(1))));
  }

  /**
   * Notes a refusal of the rows that a query gives as {@code sl_row}, and returns how many are new.
   */
  public static long add(Session session, PlannedStep load, int rule, String rows, String message) {
    return session.execute(
        """
        insert into %1$s select %2$d, sl_row, %3$s from (%4$s) refused
        where not exists (select 1 from %1$s known where known.sl_row = refused.sl_row and known.sl_rule = %2$d)"""
            .formatted(table(load), rule, load.syntax().text(message), rows));
  }

  /** The relation, with the {@link Rule#refusal} of each of these rules. */
  String attach(String relation, List<Integer> wanted) {
    if (wanted.isEmpty()) {
      return relation;
    }
    List<String> columns = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (int rule : wanted) {
      columns.add(
          (rules.contains(rule) ? "f%d.sl_message".formatted(rule) : load.texts().none())
              + " as "
              + Rule.refusal(rule));
      if (rules.contains(rule)) {
        joins.add(
            "left join %1$s f%2$d on f%2$d.sl_row = r.sl_row and f%2$d.sl_rule = %2$d"
                .formatted(table(load), rule));
      }
    }
    return "(select r.*, %s from %s r %s)"
        .formatted(Sql.list(columns), relation, String.join(" ", joins));
  }

  private static WorkTable table(PlannedStep load) {
    return load.table("refusals");
  }
}
