package io.sluice.core.check;

import io.sluice.core.database.Dialect;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.plan.Layers;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs planned checks over any relation that has their table's column names.
 *
 * @param thorough false leaves out the checks that the database makes itself
 */
public record RuleQuery(Dialect dialect, Checks checks, boolean thorough) {
  /**
   * The query for the rows of a relation that break a rule, with their faults and reasons. It
   * serves for checks that were planned by {@link RowsInTable}.
   */
  public String offenders(String relation) {
    Texts texts = new Texts(dialect);
    List<String> unrefused =
        refusable().stream().map(rule -> texts.none() + " as " + Rule.refusal(rule)).toList();
    String rows =
        "(%s)"
            .formatted(
                checks
                    .layers()
                    .over(
                        "(select r.*, %s from %s r)".formatted(Sql.list(unrefused), relation),
                        dialect.syntax()));
    List<Rule> rules = rowRules();
    List<String> added = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (Unique unique : uniques()) {
      added.add(
          joinTwins(unique, "(" + twins(unique, rows, /* isShort= */ false) + ") twins", joins));
      rules.add(unique.rule().where(unique.twinned(), unique.rule().message()));
    }
    return "select r.*, %s as sl_faults, %s as sl_reasons from (%s) r where %s"
        .formatted(faults(rules), reasons(rules), over(rows, added, joins), Rule.anyBroken(rules));
  }

  /** The unique keys that are checked. */
  List<Unique> uniques() {
    return checks.uniques().stream().filter(unique -> isChecked(unique.rule())).toList();
  }

  /** The rules that one row breaks by itself, in a list that can grow. */
  List<Rule> rowRules() {
    return new ArrayList<>(checks.rowRules().stream().filter(this::isChecked).toList());
  }

  /** The rules whose {@link Rule#refusal} the rows must have. */
  List<Integer> refusable() {
    return Stream.concat(
            checks.layers().risks().stream().map(Layers.Risk::rule),
            Stream.of(checks.refused().number()))
        .toList();
  }

  /** The values of a unique key that several rows have. */
  String twins(Unique unique, String rows, boolean isShort) {
    String columns = Sql.list(unique.values());
    String applicable = "%s r\nwhere %s".formatted(rows, unique.applies());
    return isShort
        ? dialect.syntax().sharedShortValues(columns, applicable)
        : dialect.syntax().sharedValues(columns, applicable);
  }

  /** Adds the join to those values, and returns the column {@link Unique#twinned}. */
  String joinTwins(Unique unique, String twins, List<String> joins) {
    List<String> shared = sharedValues(unique);
    joins.add(
        "left join (%s) sl_twins%d on %s"
            .formatted(
                joinedTwins(unique, twins),
                unique.rule().number(),
                Sql.equal(shared, unique.values())));
    return "(%s is not null and %s is true) as %s"
        .formatted(shared.get(0), unique.applies(), unique.twinned());
  }

  /** The query within that join. */
  String joinedTwins(Unique unique, String twins) {
    return "select %s from %s"
        .formatted(Sql.list(Sql.named(unique.values(), sharedValues(unique))), twins);
  }

  private static List<String> sharedValues(Unique unique) {
    return Sql.numbered("sl_twins" + unique.rule().number() + "_", unique.parts().size());
  }

  String over(String rows, List<String> added, List<String> joins) {
    return new Layers(
            checks.layers().alias(), List.of(new Layers.Layer(added, joins, false)), List.of())
        .over(rows, dialect.syntax());
  }

  String faults(List<Rule> rules) {
    Texts texts = new Texts(dialect);
    return Rule.collect(rules, texts, rule -> texts.literal(rule.mark()));
  }

  String reasons(List<Rule> rules) {
    Texts texts = new Texts(dialect);
    return Rule.collect(rules, texts, rule -> rule.reason(texts));
  }

  private boolean isChecked(Rule rule) {
    return thorough || !rule.repeatsDatabase();
  }
}
