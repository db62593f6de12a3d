package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.Strategy;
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

/**
 * The {@link Checks} of a step while they are planned, and the SQL that all kinds of them share.
 */
final class CheckDraft {
  private final Planning planning;
  private final Syntax syntax;
  private final Texts texts;
  private final TableShape target;
  private final InputScope inputs;
  private final Transform transform;
  private final List<String> key;

  private final List<String> added = new ArrayList<>();
  private final List<String> joins = new ArrayList<>();
  private final List<Risk> risks = new ArrayList<>();
  private final List<Rule> rowRules = new ArrayList<>();
  private final Set<String> reads = new HashSet<>();
  private boolean complete = true;

  CheckDraft(
      Planning planning,
      TableShape target,
      InputScope inputs,
      Transform transform,
      List<String> key) {
    this.planning = planning;
    this.syntax = planning.syntax();
    this.texts = planning.texts();
    this.target = target;
    this.inputs = inputs;
    this.transform = transform;
    this.key = key;
  }

  Checks checks(
      String alias, List<Unique> uniques, List<SelfReference> selfReferences, Rule refused) {
    Layers layers = new Layers(alias, List.of(new Layer(added, joins, false)), risks);
    Checks checks =
        new Checks(
            layers,
            rowRules,
            uniques,
            selfReferences,
            refused,
            complete,
            new Widths(planning).isWide(target.columns().size()) ? reads : null);
    new Widths(planning).requireRoomFor(inputs.complete(), transform, checks);
    return checks;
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
        Rule.refused(planning.nextRule(), name, columns, feeders(columns), "can be evaluated");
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
        feeders(columns),
        description,
        Sql.FALSE,
        "",
        repeatsDatabase);
  }

  String say(String beginning, List<String> columns) {
    Map<String, String> values = new LinkedHashMap<>();
    columns.stream()
        .flatMap(column -> transform.find(column).stream())
        .forEach(
            filled ->
                values.put(
                    filled.name(),
                    planning.conversions().asText(filled.value(), filled.column().type())));
    return texts.concat(
        texts.literal(beginning),
        values.isEmpty()
            ? texts.literal("the default of " + Sql.list(columns))
            : texts.shown(values));
  }

  private List<String> feeders(List<String> columns) {
    return inputs.names(
        columns.stream()
            .flatMap(column -> transform.find(column).stream())
            .flatMap(filled -> filled.inputs().stream())
            .distinct()
            .toList());
  }

  String judgedKey(List<String> columns) {
    return Sql.and("sl_aside is null", transform.canJudge(columns));
  }

  String judged(List<String> columns) {
    boolean spared =
        planning.step().deleteWhen() != null && !(columns.equals(key) && incremental());
    // A column that is not filled cannot be spoiled, but a malformed row is judged by nothing.
    String sound =
        columns.stream().anyMatch(column -> transform.find(column).isPresent())
            ? Sql.TRUE
            : Sql.not(transform.rules().get(0).isMarked());
    // An insert that leaves a column to the database has no value there to judge.
    List<String> unknown =
        columns.stream()
            .flatMap(column -> transform.find(column).stream())
            .filter(MappedColumn::mayBeLeftToDatabase)
            .map(MappedColumn::isOmitted)
            .toList();
    complete &= unknown.isEmpty();
    return Sql.and(
        judgedKey(columns),
        sound,
        Sql.not(Sql.and("sl_action = 'I'", Sql.or(unknown))),
        spared ? "not sl_delete" : Sql.TRUE);
  }

  boolean leftToDatabase(List<String> columns) {
    boolean left = columns.stream().anyMatch(this::isUnknown);
    complete &= !left;
    return left;
  }

  /** Whether the column's value is known only once the database has written the row. */
  boolean isUnknown(String column) {
    return transform.find(column).isEmpty() && !target.column(column).hasKnownDefault();
  }

  boolean incremental() {
    return planning.step().strategy() == Strategy.INCREMENTAL_UPDATE;
  }

  List<String> quoted(List<String> columns) {
    return columns.stream().map(syntax::quote).toList();
  }
}
