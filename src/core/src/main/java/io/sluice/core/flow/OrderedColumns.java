package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.OrderedText;
import io.sluice.core.input.values.UntypedValues;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.ReworkedText;
import io.sluice.core.sql.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The columns of a node's input that it orders, and that are text only for want of a type.
 *
 * @param typed the type to order them by, from the target columns that they feed, by their names
 * @param unfed those that feed none
 * @param reworked the text that it makes of such columns, and orders
 */
record OrderedColumns(Map<String, SqlType> typed, Set<String> unfed, List<OrderedText> reworked) {

  static OrderedColumns of(
      Session session,
      FlowNode node,
      List<Relation> inputs,
      FlowPlan plan,
      Map<String, Relation> known) {
    Conversions conversions = session.dialect().conversions();
    Map<String, SqlType> typed = new LinkedHashMap<>();
    Set<String> unfed = new LinkedHashSet<>();
    for (String written : names(node.operation(), session)) {
      String input = node.inputs().get(0).node();
      Optional<String> column =
          inputs
              .get(0)
              .fields("i")
              .find(written)
              .map(Field::name)
              .filter(name -> plan.isUntyped(input, name, known));
      if (column.isPresent()) {
        SqlType type = plan.fedType(input, column.get()).orElse(null);
        if (type == null) {
          unfed.add(column.get());
        } else if (type.kind() == Kind.DECIMAL && node.operation() instanceof Operation.Query) {
          // A query gets the typed values for all its uses, and must not add up rounded ones.
          typed.put(column.get(), conversions.type(session, "decimal").orElseThrow());
        } else if (type.kind() != Kind.TEXT && !conversions.isJson(type)) {
          typed.put(column.get(), type);
        }
      }
    }
    List<OrderedText> reworked = new ArrayList<>();
    for (ReworkedText text : reworkedIn(node.operation(), session)) {
      Fields fields = inputs.get(0).fields("i");
      if (text.columns().stream().allMatch(name -> fields.find(name).isPresent())) {
        UnaryOperator<String> sqlOf =
            name -> conversions.asText(fields.get(name).sql(), fields.get(name).type());
        text.columns().stream()
            .map(name -> fields.get(name).name())
            .filter(name -> plan.isUntyped(node.inputs().get(0).node(), name, known))
            .findFirst()
            .map(name -> new OrderedText(name, text.values().apply(sqlOf), true))
            .ifPresent(reworked::add);
      }
    }
    return new OrderedColumns(typed, unfed, reworked);
  }

  static OrderedValues read(Session session, String sql) {
    return new OrderedValues(
        SqlText.of(sql, session.dialect().syntax().lexicon()),
        table -> session.dialect().catalog().columnNames(session, table));
  }

  /** The SQL by which a column is ordered. */
  String key(Conversions conversions, Field field) {
    SqlType type = typed.get(field.name());
    return type == null || field.type().kind() != Kind.TEXT
        ? field.sql()
        : conversions.convert(field.sql(), field.type(), type);
  }

  /** Stops where the input's values would be put in a wrong order. */
  void check(NodeScope scope) {
    Stream.concat(
            unfed.stream()
                .map(name -> new OrderedText(name, scope.input().fields("i").get(name).sql())),
            reworked.stream())
        .forEach(
            text -> text.requireRealText(scope.session(), scope.input().as("i") + " where true"));
    // A sort loses no row: one that does not fit comes last, and its step rejects it.
    if (!(scope.node().operation() instanceof Operation.Sort)) {
      typed.forEach((name, type) -> refuseMisfit(scope, scope.input().fields("i").get(name), type));
    }
  }

  /** What may help where the database refuses the node's SQL. */
  String advice() {
    List<String> names = Stream.concat(unfed.stream(), typed.keySet().stream()).toList();
    return names.isEmpty() ? "" : " " + UntypedValues.remedy(names);
  }

  private void refuseMisfit(NodeScope scope, Field field, SqlType type) {
    scope
        .session()
        .forEach(
            "select %1$s from %2$s where trim(%1$s) <> '' and (%3$s) is null order by i.sl_row limit 1"
                .formatted(field.sql(), scope.input().as("i"), key(scope.conversions(), field)),
            row -> {
              throw SluiceException.failed(
                  "'%s' is ordered as %s, like the target column that it feeds, but has the value '%s'. Correct the value, name it under the file's 'null_text', or give the column another type under 'types'."
                      .formatted(field.name(), type.sql(), row.getString(1)));
            });
  }

  private static List<ReworkedText> reworkedIn(Operation operation, Session session) {
    return operation instanceof Operation.Query query
        ? read(session, query.sql()).reworkedByQuery()
        : operation.expressions().stream()
            .flatMap(sql -> read(session, sql).reworked().stream())
            .toList();
  }

  private static List<String> names(Operation operation, Session session) {
    if (operation instanceof Operation.Sort sort) {
      return sort.by().stream().map(Ordering::column).toList();
    }
    if (operation instanceof Operation.Rank rank) {
      return rank.by().stream().map(Ordering::column).toList();
    }
    if (operation instanceof Operation.Query query) {
      return read(session, query.sql()).orderedByQuery();
    }
    return operation.expressions().stream()
        .flatMap(sql -> read(session, sql).ordered().stream())
        .toList();
  }
}
