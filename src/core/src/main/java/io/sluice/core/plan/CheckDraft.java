package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.plan.Layers.Layer;
import io.sluice.core.plan.Layers.Risk;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@link Checks} while they are planned, and the SQL that all kinds of them share. */
final class CheckDraft {
  private final RulePlanning planning;
  private final Syntax syntax;
  private final Texts texts;
  private final TableShape target;
  private final CheckedRows rows;

  private final List<String> added = new ArrayList<>();
  private final List<String> joins = new ArrayList<>();
  private final List<String> parents = new ArrayList<>();
  private final List<Risk> risks = new ArrayList<>();
  private final List<Rule> rowRules = new ArrayList<>();
  private final Set<String> reads = new HashSet<>();
  private boolean complete = true;

  CheckDraft(RulePlanning planning, TableShape target, CheckedRows rows) {
    this.planning = planning;
    this.syntax = planning.syntax();
    this.texts = planning.texts();
    this.target = target;
    this.rows = rows;
  }

  Checks checks(
      String alias,
      List<Unique> uniques,
      List<SelfReference> selfReferences,
      Rule refused,
      boolean wide) {
    Layers layers = new Layers(alias, List.of(new Layer(added, joins, false)), risks);
    return new Checks(
        layers, rowRules, uniques, selfReferences, parents, refused, complete, wide ? reads : null);
  }

  void addColumn(String column) {
    added.add(column);
  }

  void addColumns(List<String> columns) {
    added.addAll(columns);
  }

  void addJoin(String join) {
    joins.add(join);
  }

  void addParents(String query) {
    parents.add(query);
  }

  void addRule(Rule rule) {
    rowRules.add(rule);
  }

  /** The SQL of a column as it would stand in the target. */
  String read(String column) {
    reads.add(column);
    return syntax.quote(column);
  }

  /** Notes that the database may refuse a row that these checks pass. */
  void markIncomplete() {
    complete = false;
  }

  /** Notes SQL that may raise an error, and returns the condition for rows where it does not. */
  String risk(String name, List<String> columns, String column) {
    Rule refused =
        Rule.refused(planning.nextRule(), name, columns, rows.feeders(columns), "can be evaluated");
    rowRules.add(refused);
    risks.add(new Risk(refused.number(), column));
    return Rule.refusal(refused.number()) + " is null";
  }

  Rule rule(
      Rule.Kind kind,
      String name,
      List<String> columns,
      String description,
      boolean repeatsDatabase) {
    if (kind != Rule.Kind.NOT_NULL) {
      reads.addAll(columns);
    }
    return new Rule(
        planning.nextRule(),
        kind,
        name,
        columns,
        rows.feeders(columns),
        description,
        Sql.FALSE,
        "",
        repeatsDatabase);
  }

  String say(String beginning, List<String> columns) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String column : columns) {
      rows.value(column)
          .ifPresent(
              value ->
                  values.put(
                      column, planning.conversions().asText(value, target.column(column).type())));
    }
    return texts.concat(
        texts.literal(beginning),
        values.isEmpty()
            ? texts.literal("the default of " + Sql.list(columns))
            : texts.shown(values));
  }

  String judged(List<String> columns) {
    complete &= columns.stream().noneMatch(rows::mayBeUnknown);
    return rows.judged(columns);
  }

  boolean leftToDatabase(List<String> columns) {
    boolean left = columns.stream().anyMatch(rows::isUnknown);
    complete &= !left;
    return left;
  }

  List<String> quoted(List<String> columns) {
    return columns.stream().map(syntax::quote).toList();
  }
}
