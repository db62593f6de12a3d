package io.sluice.core.plan;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.SqlText;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads users' SQL for a database, and numbers the rules made from it. It needs no step. */
class RulePlanning {
  private final Session session;
  private final Parameters parameters;
  private final Map<Long, Map<String, ParameterValue>> batches;
  private final UnaryOperator<TableName> standIns;
  private int rules;
  private boolean meetsStandIn;

  RulePlanning(
      Session session,
      Parameters parameters,
      Map<Long, Map<String, ParameterValue>> batches,
      UnaryOperator<TableName> standIns) {
    this.session = session;
    this.parameters = parameters;
    this.batches = batches;
    this.standIns = standIns;
  }

  Session session() {
    return session;
  }

  Dialect dialect() {
    return session.dialect();
  }

  Syntax syntax() {
    return dialect().syntax();
  }

  Conversions conversions() {
    return dialect().conversions();
  }

  Texts texts() {
    return new Texts(dialect());
  }

  /** The table from which to read a table's rows. */
  TableName rowsOf(TableName table) {
    TableName rows = standIns.apply(table);
    meetsStandIn |= !rows.equals(table);
    return rows;
  }

  boolean meetsStandIn() {
    return meetsStandIn;
  }

  int nextRule() {
    return rules++;
  }

  /** A user's expression, with its parameters' values. */
  SqlText expression(String sql, Origin origin) {
    return expression(sql, origin, parameters);
  }

  /** A user's expression, with its parameters' names. */
  SqlText written(String sql, Origin origin) {
    return Planning.at(origin, "", () -> SqlText.of(sql, syntax().lexicon()).nestable());
  }

  /** A user's expression over rows, each of which has the values of the run that read it. */
  Variants variants(String sql, Origin origin) {
    SqlText present = expression(sql, origin);
    Set<String> names = written(sql, origin).parameters();
    Map<Parameters, List<Long>> others = new LinkedHashMap<>();
    batches.forEach(
        (batch, stored) -> {
          Map<String, ParameterValue> values = new LinkedHashMap<>(parameters.values());
          for (String name : names) {
            ParameterValue value = stored.getOrDefault(name, parameters.value(name));
            if (value.text() == null) {
              throw origin.invalid(
                  "Some open rows have no value for :%s, since the run that read them had none or is no longer known. Give one with --param %s=VALUE."
                      .formatted(name, name));
            }
            values.put(name, value);
          }
          if (!values.equals(parameters.values())) {
            others.computeIfAbsent(new Parameters(values), unused -> new ArrayList<>()).add(batch);
          }
        });
    return new Variants(
        present,
        others.entrySet().stream()
            .map(
                other ->
                    new Variants.Earlier(expression(sql, origin, other.getKey()), other.getValue()))
            .toList());
  }

  /** Whether any row may have other values than the run's. */
  boolean hasVariants() {
    return batches.values().stream()
        .anyMatch(stored -> !parameters.values().entrySet().containsAll(stored.entrySet()));
  }

  private SqlText expression(String sql, Origin origin, Parameters values) {
    return Planning.at(
        origin, "", () -> SqlText.of(values.nested(session, sql), syntax().lexicon()));
  }

  /** The type of an expression over a relation, which is invalid if the database refuses it. */
  SqlType typeOf(String expression, String from, Origin origin, String option) {
    String query = "select (%s) as sl_value from %s".formatted(expression, from);
    return Planning.at(
        origin, option + ": ", () -> dialect().catalog().describe(session, query).get(0).type());
  }

  SqlType typeOfParameter(String name, Origin origin) {
    return type(Planning.at(origin, "", () -> parameters.value(name)).type(), origin);
  }

  void requireCondition(String condition, String from, Origin origin, String option) {
    typeOf("case when (%s) then 1 end".formatted(condition), from, origin, option);
  }

  OrderedValues orderedValues(SqlText sql) {
    return new OrderedValues(sql, table -> dialect().catalog().columnNames(session, table));
  }

  SqlType type(String written, Origin origin) {
    return conversions()
        .type(session, written)
        .orElseThrow(
            () ->
                origin.invalid(
                    "types: %s has no type '%s'. Use a SQL type, such as integer, decimal(9,2), date or text."
                        .formatted(dialect().name(), written)));
  }

  TableShape table(String written, Origin origin) {
    return Planner.table(session, written, origin);
  }
}
