package io.sluice.core.plan;

import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The checks on the rows that a table has.
 *
 * @param rows the relation over which they run
 */
public record TableChecks(TableShape table, String rows, Checks checks) {
  /** A wrong step is INVALID. It reads no rows. */
  public static TableChecks plan(Session session, Parameters parameters, CheckStep step) {
    TableShape table = Planner.table(session, step.table(), step.origin().at("check_table"));
    RulePlanning planning =
        new RulePlanning(session, parameters, Map.of(), UnaryOperator.identity());
    Checks checks = RowsInTable.checks(planning, table, step.checks());
    TableChecks plain = new TableChecks(table, planning.syntax().table(table.name()), checks);
    return step.history() == null ? plain : plain.ofVersions(planning, step.history());
  }

  /** The rules that a row can break. */
  public List<Rule> rules() {
    return Stream.concat(
            checks.rowRules().stream(), checks.uniques().stream().map(Checks.Unique::rule))
        .filter(rule -> rule.kind() != Rule.Kind.DATABASE)
        .toList();
  }

  /** Of two versions that overlap or leave a gap, the later one is the offender. */
  private TableChecks ofVersions(RulePlanning planning, CheckStep.Versions history) {
    Syntax syntax = planning.syntax();
    Origin origin = history.origin();
    List<String> key = Planning.columnNames(table, history.key(), origin.at("key"), "versions.key");
    TableColumn from = Planning.column(table, history.from(), origin.at("from"), "versions.from");
    TableColumn to = Planning.column(table, history.to(), origin.at("to"), "versions.to");
    Intervals versions =
        new Intervals(
            key.stream().map(syntax::quote).toList(),
            syntax.quote(from.name()),
            syntax.quote(to.name()));
    planning.requireCondition(versions.lasts(), rows, origin, "versions");
    Texts texts = planning.texts();
    String reach = texts.shown(planning.conversions().asText("sl_reach", to.type()));
    String counts = Sql.and(versions.lasts(), Sql.noneNull(versions.key()));
    List<String> times = List.of(from.name(), to.name());
    List<Rule> rules = new ArrayList<>(checks.rowRules());
    rules.add(
        rule(
            planning,
            "interval",
            times,
            "does not end before it starts",
            versions.from() + " > " + versions.to(),
            texts.literal("the version ends before it starts")));
    rules.add(
        rule(
            planning,
            "overlap",
            times,
            "overlaps no earlier version of its key",
            Sql.and(
                counts,
                Sql.or(
                    "sl_reaches_on",
                    Sql.and("sl_reach is not null", Sql.not(versions.from() + " >= sl_reach")))),
            "case when sl_reaches_on then %s else %s end"
                .formatted(
                    texts.literal("an earlier version of its key has no end"),
                    texts.concat(
                        texts.literal("an earlier version of its key lasts until "), reach))));
    if (!history.allowsGaps()) {
      rules.add(
          rule(
              planning,
              "gap",
              times,
              "starts where the version before it ends",
              Sql.and(counts, "not sl_reaches_on", "sl_reach < " + versions.from()),
              texts.concat(texts.literal("its key has no version between its start and "), reach)));
    }
    return new TableChecks(
        table,
        "(select t.*, %s as sl_reach, %s as sl_reaches_on from %s t)"
            .formatted(versions.reach(), versions.reachesOn(), rows),
        new Checks(
            checks.layers(),
            rules,
            checks.uniques(),
            checks.selfReferences(),
            checks.parents(),
            checks.refused(),
            checks.complete(),
            checks.reads()));
  }

  private static Rule rule(
      RulePlanning planning,
      String name,
      List<String> columns,
      String description,
      String condition,
      String message) {
    return new Rule(
        planning.nextRule(),
        Rule.Kind.CHECK,
        name,
        columns,
        columns,
        description,
        condition,
        message,
        false);
  }
}
