package io.sluice.core.tablecheck;

import io.sluice.core.Json;
import io.sluice.core.check.RuleQuery;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.TableChecks;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a table that break a check. */
public record Offenders(Session session, TableChecks plan) {
  /**
   * How many rows break a rule.
   *
   * @param rule what the check asks
   */
  public record Tally(String kind, String check, String rule, long rows) {}

  /** A row with its values as text. */
  public record Offender(Map<String, @Nullable String> row, List<Reason> reasons) {}

  /**
   * What a check has found.
   *
   * @param checks all of them, whether or not a row breaks them
   * @param first the first offenders
   */
  public record Report(
      String table, long rows, long offenders, List<Tally> checks, List<Offender> first) {}

  /** Checks the table, and writes nothing. */
  public Report report(long mostShown) {
    String found = "(" + query() + ") found";
    Map<String, Long> byFaults = byFaults(found);
    long offenders = byFaults.values().stream().mapToLong(Long::longValue).sum();
    List<Offender> first =
        offenders == 0
            ? List.of()
            : session.list(
                "select sl_values, sl_why from %s order by sl_row limit %d"
                    .formatted(found, mostShown),
                row ->
                    new Offender(Json.readRow(row.getString(1)), Reason.listOf(row.getString(2))));
    return new Report(plan.table().name().toString(), rows(), offenders, tallies(byFaults), first);
  }

  long rows() {
    return session.number(
        "select count(*) from " + session.dialect().syntax().table(plan.table().name()));
  }

  /**
   * The numbers of rows with each set of faults, given what follows {@code from} for those of the
   * {@link #query}.
   */
  Map<String, Long> byFaults(String found) {
    Map<String, Long> counts = new HashMap<>();
    session.forEach(
        "select sl_faults, count(*) from %s group by sl_faults".formatted(found),
        row -> counts.put(row.getString(1), row.getLong(2)));
    return counts;
  }

  List<Tally> tallies(Map<String, Long> byFaults) {
    return plan.rules().stream()
        .map(
            rule ->
                new Tally(
                    rule.kindName(),
                    rule.name(),
                    rule.description(),
                    byFaults.entrySet().stream()
                        .filter(set -> set.getKey().contains(rule.mark()))
                        .mapToLong(Map.Entry::getValue)
                        .sum()))
        .toList();
  }

  /**
   * {@code sl_key} tells a row from run to run: by the primary key, or else by all its values and
   * its number among its copies.
   */
  String query() {
    Dialect dialect = session.dialect();
    Syntax syntax = dialect.syntax();
    Texts texts = new Texts(dialect);
    TableShape table = plan.table();
    Map<String, String> json = new LinkedHashMap<>();
    table
        .columns()
        .forEach(
            column ->
                json.put(
                    column.name(),
                    syntax.jsonString(
                        dialect.conversions().asText(syntax.quote(column.name()), column.type()))));
    String values = texts.jsonObject(json);
    String identity =
        table.primaryKey().isEmpty()
            ? values
            : syntax.concat(table.primaryKey().stream().map(json::get).toList());
    String order =
        table.primaryKey().isEmpty()
            ? values
            : Sql.list(table.primaryKey().stream().map(syntax::quote).toList());
    List<Rule> marked =
        plan.rules().stream().map(rule -> rule.where(rule.isMarked(), rule.message())).toList();
    String copy = dialect.conversions().asText("sl_copy", dialect.conversions().bigint());
    return """
        select sl_row, %s as sl_key, sl_values, sl_faults, sl_why, sl_checks from (
          select o.*, row_number() over (partition by sl_identity order by sl_row) as sl_copy from (
            select row_number() over (order by %s) as sl_row, %s as sl_identity, %s as sl_values, sl_faults, %s as sl_why, %s as sl_checks
            from (%s) o) o) o"""
        .formatted(
            texts.key(List.of("sl_identity", copy)),
            order,
            syntax.hash(identity),
            values,
            texts.jsonArray("sl_reasons"),
            texts.jsonArray(Rule.collect(marked, texts, rule -> texts.literal(rule.label()))),
            new RuleQuery(dialect, plan.checks(), true).offenders(plan.rows()));
  }
}
