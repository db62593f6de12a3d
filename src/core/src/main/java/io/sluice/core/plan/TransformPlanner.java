package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Assignments.Assignment;
import io.sluice.core.plan.Expressions.Expression;
import io.sluice.core.plan.InputScope.Value;
import io.sluice.core.plan.Layers.Layer;
import io.sluice.core.plan.Layers.Risk;
import io.sluice.core.sql.ColumnNames;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans the {@link Transform} of one step. */
final class TransformPlanner {
  /** Beyond this, repeating the faults' SQL in each check costs more than storing the rows. */
  private static final int MOST_RULES_IN_LINE = 40;

  private final Planning planning;
  private final LoadStep step;
  private final TableShape target;
  private final InputScope inputs;
  private final Expressions expressions;
  private final List<String> key;
  private final List<LookupJoin> lookups = new ArrayList<>();

  private final Omissions omissions;
  private final NodeRules ofNodes;
  private final Rule malformed;
  private final List<Rule> rules = new ArrayList<>();
  private final Map<Integer, Rule> typeRules = new HashMap<>();
  private final Map<Value, Rule> orderRules = new HashMap<>();
  private final Map<LookupJoin, Rule> lookupRules = new HashMap<>();

  /** The rules that leave it open whether a row is filtered, or whether it deletes. */
  private final Set<Rule> undecided = new LinkedHashSet<>();

  private final Set<LookupJoin> keyLookups = new HashSet<>();
  private final List<Risk> risks = new ArrayList<>();
  private final List<String> evaluated = new ArrayList<>();
  private final List<String> converted = new ArrayList<>();
  private final Map<String, SqlType> ownTypes = new HashMap<>();
  private boolean convertsInSql;

  TransformPlanner(
      Planning planning,
      TableShape target,
      InputScope inputs,
      Expressions expressions,
      List<String> key,
      NodeRules ofNodes) {
    this.planning = planning;
    this.ofNodes = ofNodes;
    this.step = planning.step();
    this.target = target;
    this.inputs = inputs;
    this.expressions = expressions;
    this.key = key;
    this.omissions = new Omissions(planning, inputs.absences(), key);
    this.malformed =
        ofNodes.apply()
            ? ofNodes.any()
            : new Rule(
                planning.nextRule(),
                Rule.Kind.MALFORMED,
                "line",
                List.of(),
                List.of(),
                "has the header's number of fields, and sound quoting",
                "sl_malformed is not null",
                "sl_malformed",
                false);
  }

  Transform plan(List<Assignment> assignments) {
    inputs.typedColumns().forEach(this::addTypeRule);
    step.lookups()
        .forEach(
            (alias, lookup) ->
                lookups.add(new LookupJoin(planning, inputs, alias, lookup, target, assignments)));
    for (LookupJoin lookup : lookups) {
      lookupRules.put(lookup, add(lookup.rule(inputs)));
    }
    String filtered =
        decide("filter", step.filter(), Sql.TRUE, "sl_filtered", Sql::not, ofNodes.dropped());
    String deletes =
        decide(
            "delete_when",
            step.deleteWhen(),
            kept(),
            "sl_delete",
            condition -> "(" + condition + " is true)",
            Sql.FALSE);
    // So that a column which takes such a value as it is finds its rule, and adds no second one.
    assignments.stream()
        .filter(assignment -> assignment.input().isEmpty())
        .forEach(assignment -> orderRules(assignment.expression(), assignment.origin()));
    List<MappedColumn> filled = assignments.stream().map(this::fill).toList();

    LookupJoin.settle(lookups, filled);
    List<Rule> applied = applied(filled);
    Texts texts = planning.texts();
    boolean trivial =
        risks.isEmpty()
            && lookups.isEmpty()
            && !convertsInSql
            && rules.size() <= MOST_RULES_IN_LINE;
    // A trivial transform is repeated wherever its rows are read, so most must pass at a glance.
    String bad =
        Sql.and(trivial ? Input.DOUBT + " is not null" : Sql.TRUE, Rule.anyBroken(applied));
    List<String> judged =
        new ArrayList<>(
            List.of(
                Sql.when(bad, Rule.collect(applied, texts, rule -> texts.literal(rule.mark())))
                    + " as sl_faults",
                Sql.when(
                        bad,
                        Rule.collect(
                            applied.stream().filter(Rule::hasReason).toList(),
                            texts,
                            rule -> rule.reason(texts)))
                    + " as sl_reasons"));
    // Each layer costs MariaDB time for every value that passes it, so constants get none.
    boolean decides = step.filter() != null || step.deleteWhen() != null;
    if (!decides) {
      judged.addAll(List.of(filtered, deletes));
    }
    List<Layer> layers =
        List.of(
            named(),
            new Layer(decides ? List.of(filtered) : List.of(), List.of(), step.filter() != null),
            new Layer(decides ? List.of(deletes) : List.of(), List.of(), step.deleteWhen() != null),
            new Layer(evaluated, List.of(), true),
            new Layer(converted, List.of(), convertsInSql),
            new Layer(judged, List.of(), false),
            new Layer(omissions.column().stream().toList(), List.of(), false));
    List<Transform.Match> matches =
        lookups.stream()
            .map(
                lookup ->
                    lookup.match(
                        keyLookups.contains(lookup),
                        Objects.requireNonNull(lookupRules.get(lookup))))
            .toList();
    return new Transform(
        new Layers(alias(), layers, risks),
        filled,
        applied,
        trivial,
        matches,
        carried(matches),
        expressions.order().asText());
  }

  /** Once it has planned: the type that each column's values have before they are converted. */
  Map<String, SqlType> ownTypes() {
    return ownTypes;
  }

  /** Misses are counted where they do not reject, and tell which rows a full extract lacks. */
  private List<String> carried(List<Transform.Match> matches) {
    List<String> carried =
        new ArrayList<>(planning.hasVariants() ? List.of(Variants.BATCH) : List.of());
    for (Transform.Match match : matches) {
      Awaited awaited = match.awaited();
      if (awaited != null || !match.required() || (match.feedsKey() && step.deleteMissing())) {
        carried.add(match.column());
      }
      carried.addAll(awaited == null ? List.of() : awaited.carried());
    }
    return carried;
  }

  private void addTypeRule(int column) {
    Value value = inputs.value(column);
    convertsInSql |= value.convertsInSql();
    if (!value.unfit().equals(Sql.FALSE)) {
      typeRules.put(column, typeRule(column, value));
    }
  }

  private Rule typeRule(int column, Value value) {
    String name = inputs.name(column);
    return add(
        TypeRules.of(
            planning, name, List.of(name), value.type(), value.unfit(), inputs.arrived(column)));
  }

  /** That the values which an expression orders by another type fit that type. */
  private List<Rule> orderRules(String sql, Origin origin) {
    return expressions.orderedIn(sql, origin).entrySet().stream()
        .filter(ordered -> !ordered.getValue().unfit().equals(Sql.FALSE))
        .map(
            ordered ->
                orderRules.computeIfAbsent(
                    ordered.getValue(), value -> typeRule(ordered.getKey(), value)))
        .toList();
  }

  private SqlType typeOf(
      String written, String sql, Expression expression, Origin origin, String option) {
    return expressions
        .order()
        .advising(
            written,
            expression.inputs(),
            origin,
            () -> planning.typeOf(sql, emptyInput(), origin, option));
  }

  /** The column that says whether a condition decides for a row. A doubtful row is a bad one. */
  private String decide(
      String option,
      @Nullable String sql,
      String asked,
      String column,
      UnaryOperator<String> decision,
      String otherwise) {
    if (sql == null) {
      return otherwise + " as " + column;
    }
    Origin origin = step.origin().at(option);
    Expression condition = expressions.read(sql, origin, List.of());
    typeOf(sql, "case when " + condition.sql() + " then 1 end", condition, origin, option);
    Set<Rule> doubts = spoilers(condition.inputs(), condition.lookups());
    doubts.addAll(orderRules(sql, origin));
    doubts.add(risk(option, List.of(), condition.inputs(), column));
    undecided.addAll(doubts);
    return "case when %s then %s else %s end as %s"
        .formatted(
            Sql.and(asked, noneBroken(doubts)), decision.apply(condition.sql()), otherwise, column);
  }

  private MappedColumn fill(Assignment assignment) {
    TableColumn column = assignment.column();
    int position = target.columns().indexOf(column);
    Set<Integer> feeders = new TreeSet<>();
    Set<Rule> spoilers;
    Value value;
    String text;
    boolean looksUp = false;
    if (assignment.input().isPresent()) {
      int input = assignment.input().get();
      feeders.add(input);
      spoilers = spoilers(feeders, Set.of());
      ownTypes.put(column.name(), inputs.typeOf(input));
      value = inputs.stored(input, column.type());
      text = inputs.arrived(input);
    } else {
      Expression expression =
          expressions.read(assignment.expression(), assignment.origin(), lookups);
      feeders.addAll(expression.inputs());
      expression.lookups().forEach(lookup -> feeders.addAll(lookup.inputs()));
      looksUp = !expression.lookups().isEmpty();
      expression
          .lookups()
          .forEach(lookup -> lookup.feeds(column, expression.sql(), assignment.origin()));
      if (key.contains(column.name())) {
        keyLookups.addAll(expression.lookups());
        expression
            .lookups()
            .forEach(lookup -> lookup.refuseDefaultIn(column.name(), expression.sql()));
      }
      SqlType type =
          typeOf(
              assignment.expression(),
              expression.sql(),
              expression,
              assignment.origin(),
              "columns: " + column.name());
      ownTypes.put(column.name(), type);
      String result = "sl_e" + position;
      spoilers = spoilers(feeders, expression.lookups());
      spoilers.addAll(orderRules(assignment.expression(), assignment.origin()));
      spoilers.add(risk(column.name(), List.of(column.name()), feeders, result));
      evaluated.add(
          Sql.when(Sql.and(needed(column), noneBroken(spoilers)), expression.sql())
              + " as "
              + result);
      value = inputs.convert(new Value(result, type, Sql.FALSE, false), column.type());
      text = planning.conversions().asText(result, type);
    }
    String name = MappedColumn.valueAt(position);
    boolean late =
        !key.contains(column.name())
            && new Widths(planning).isWide(Math.max(inputs.size(), step.columns().size()));
    if (!late) {
      converted.add(value.sql() + " as " + name);
    }
    convertsInSql |= value.convertsInSql();
    if (orderRules.containsKey(value)) {
      spoilers.add(orderRules.get(value));
    } else if (!value.unfit().equals(Sql.FALSE)) {
      // Where the conversion is costly, its result is at hand under the column's name.
      String unfit =
          late
              ? value.unfit()
              : value.unfit().replace("(" + value.sql() + ") is null", name + " is null");
      spoilers.add(
          add(
              TypeRules.of(
                  planning, column.name(), inputs.names(feeders), column.type(), unfit, text)));
    }
    return new MappedColumn(
        column,
        position,
        assignment.expression(),
        List.copyOf(feeders),
        assignment.input().isPresent(),
        looksUp,
        spoilers.stream().map(Rule::number).toList(),
        omissions.add(assignment, position, feeders, value.sql()),
        late ? value.sql() : null);
  }

  /** The rows for which a column's expression is evaluated. */
  private String needed(TableColumn column) {
    if (key.contains(column.name())) {
      // In a full extract, a filtered row still stands for its key.
      return step.deleteMissing() || step.clearTarget() ? Sql.TRUE : kept();
    }
    return Sql.and(kept(), step.deleteWhen() == null ? Sql.TRUE : "not sl_delete");
  }

  /** The rules, each limited to the rows that it judges. Of a row that deletes, only the key is. */
  private List<Rule> applied(List<MappedColumn> filled) {
    Set<Integer> ofKey = new HashSet<>(undecided.stream().map(Rule::number).toList());
    filled.stream()
        .filter(column -> key.contains(column.name()))
        .forEach(column -> ofKey.addAll(column.spoiledBy()));
    List<Rule> applied = new ArrayList<>(List.of(malformed));
    applied.addAll(ofNodes.each());
    for (Rule rule : rules) {
      String concerned =
          step.deleteWhen() == null || ofKey.contains(rule.number()) ? Sql.TRUE : "not sl_delete";
      applied.add(
          rule.where(
              Sql.and(rule.condition(), "sl_malformed is null", kept(), concerned),
              rule.message()));
    }
    return applied;
  }

  private String kept() {
    return step.filter() == null ? Sql.TRUE : "not sl_filtered";
  }

  private Set<Rule> spoilers(Set<Integer> columns, Set<LookupJoin> used) {
    Set<Rule> spoilers = new LinkedHashSet<>(List.of(malformed));
    columns.stream().map(typeRules::get).filter(Objects::nonNull).forEach(spoilers::add);
    used.stream().map(lookupRules::get).forEach(spoilers::add);
    return spoilers;
  }

  private static String noneBroken(Set<Rule> rules) {
    return Sql.not(Rule.anyBroken(List.copyOf(rules)));
  }

  private Rule risk(String name, List<String> columns, Set<Integer> feeders, String column) {
    Rule rule =
        add(
            Rule.refused(
                planning.nextRule(), name, columns, inputs.names(feeders), "can be evaluated"));
    risks.add(new Risk(rule.number(), column));
    return rule;
  }

  private Rule add(Rule rule) {
    rules.add(rule);
    return rule;
  }

  /** The layer that gives input columns their names, and joins the lookups. */
  private Layer named() {
    List<String> columns = new ArrayList<>(expressions.namedInputs());
    lookups.forEach(lookup -> columns.addAll(lookup.columns()));
    return new Layer(columns, lookups.stream().map(LookupJoin::join).toList(), false);
  }

  /** A stand-in for the staged rows, over which the database can type an expression. */
  private String emptyInput() {
    List<String> columns = new ArrayList<>(List.of(planning.texts().none() + " as sl_file"));
    columns.add(
        planning.conversions().nullOf(planning.conversions().bigint()) + " as " + Variants.BATCH);
    List<Column> staged = new ArrayList<>(inputs.soFar().valueColumns(planning.dialect()));
    lookups.forEach(lookup -> staged.addAll(lookup.attached()));
    for (Column column : staged) {
      columns.add(planning.conversions().nullOf(column.type()) + " as " + column.name());
    }
    Layers named = new Layers(alias(), List.of(named()), List.of());
    return "(%s) %s"
        .formatted(named.over("(select " + Sql.list(columns) + ")", planning.syntax()), alias());
  }

  private String alias() {
    return planning.syntax().quote(ColumnNames.INPUT);
  }
}
