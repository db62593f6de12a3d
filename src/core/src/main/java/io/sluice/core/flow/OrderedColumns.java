package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.OrderedText;
import io.sluice.core.input.values.UntypedValues;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.sql.Arithmetic;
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
 * @param computed the columns without a type with which it does arithmetic
 */
record OrderedColumns(
    Map<String, SqlType> typed,
    Set<String> unfed,
    List<OrderedText> reworked,
    boolean mayMisfit,
    List<String> computed) {

  /**
   * What a node orders, as it is written.
   *
   * @param mayMisfit whether a value that does not fit its type does no harm there
   */
  record Uses(List<String> names, List<ReworkedText> reworked, boolean mayMisfit) {

    static Uses of(List<Ordering> order) {
      return new Uses(order.stream().map(Ordering::column).toList(), List.of(), false);
    }

    Uses allowingMisfits() {
      return new Uses(names, reworked, true);
    }
  }

  static OrderedColumns of(
      Session session,
      FlowNode node,
      List<Relation> inputs,
      FlowPlan plan,
      Map<String, Relation> known) {
    Conversions conversions = session.dialect().conversions();
    Map<String, SqlType> typed = new LinkedHashMap<>();
    Set<String> unfed = new LinkedHashSet<>();
    Uses uses = Node.of(node).ordered(session);
    for (String written : uses.names()) {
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
        } else if (type.kind() == Kind.DECIMAL && Node.of(node).isOpaque()) {
          // A query gets the typed values for all its uses, and must not add up rounded ones.
          typed.put(column.get(), conversions.type(session, "decimal").orElseThrow());
        } else if (type.kind() != Kind.TEXT && !conversions.isJson(type)) {
          typed.put(column.get(), type);
        }
      }
    }
    List<OrderedText> reworked = new ArrayList<>();
    for (ReworkedText text : uses.reworked()) {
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
    List<String> computed =
        Node.of(node).expressions().stream()
            .flatMap(
                sql ->
                    Arithmetic.operandsIn(SqlText.of(sql, session.dialect().syntax().lexicon()))
                        .stream())
            .flatMap(
                name ->
                    inputs.stream()
                        .limit(1)
                        .flatMap(input -> input.fields("i").find(name).stream()))
            .filter(
                field ->
                    field.type().kind() == Kind.TEXT
                        && plan.isUntyped(node.inputs().get(0).node(), field.name(), known))
            .map(Field::name)
            .distinct()
            .toList();
    if (!computed.isEmpty() && conversions.computesWithText()) {
      throw SluiceException.invalid(UntypedValues.inArithmetic(computed));
    }
    return new OrderedColumns(typed, unfed, reworked, uses.mayMisfit(), computed);
  }

  static OrderedValues read(Session session, String sql) {
    return new OrderedValues(
        SqlText.of(sql, session.dialect().syntax().lexicon()),
        table -> session.dialect().catalog().columnNames(session, table));
  }

  /** The SQL by which a column is ordered. */
  String key(Conversions conversions, Field field) {
    SqlType type = typed.get(field.name());
    return type == null || !field.type().mayBeText()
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
    if (mustFit() && !Node.of(scope.node()).isRowWise(scope, 0)) {
      typed.forEach((name, type) -> refuseMisfit(scope, scope.input().fields("i").get(name), type));
    }
  }

  /** The {@linkplain Node#refusals refusals} of rows with a value that does not fit its type. */
  Optional<String> misfits(NodeScope scope) {
    if (!mustFit() || !Node.of(scope.node()).isRowWise(scope, 0)) {
      return Optional.empty();
    }
    List<Field> fields = scope.input().fields("i").get(typed.keySet());
    TypedTexts texts =
        new TypedTexts(
            scope,
            fields,
            typed.entrySet().stream()
                .map(type -> new Column(type.getKey(), type.getValue()))
                .toList());
    return Optional.of(
        "select i.sl_row, %s as sl_reason from %s where %s"
            .formatted(
                texts.reasons(column -> Fault.misfitAt(scope.node().name())),
                scope.input().as("i"),
                texts.anyMisfit()));
  }

  private boolean mustFit() {
    return !mayMisfit && !typed.isEmpty();
  }

  /** What may help where the database refuses the node's SQL. */
  String advice() {
    if (!computed.isEmpty()) {
      return " " + UntypedValues.inArithmetic(computed);
    }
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
}
