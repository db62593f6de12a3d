package io.sluice.core.plan;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.OrderedText;
import io.sluice.core.input.values.UntypedValues;
import io.sluice.core.sql.Arithmetic;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.ReworkedText;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Has an input column that is text for want of a type ordered as the target column that it feeds,
 * and notes those that feed none.
 */
final class InputOrder {
  private final Planning planning;
  private final InputScope inputs;
  private final IntPredicate isUntyped;
  private final Map<Integer, SqlType> fed = new HashMap<>();
  private final Set<OrderedText> asText = new LinkedHashSet<>();
  private final Set<Integer> ordered = new TreeSet<>();

  InputOrder(Planning planning, InputScope inputs, IntPredicate isUntyped) {
    this.planning = planning;
    this.inputs = inputs;
    this.isUntyped = isUntyped;
  }

  /** Learns which target columns the input columns feed. One that takes a column as it is wins. */
  void follow(List<Assignments.Assignment> assignments) {
    Map<Integer, SqlType> direct = new HashMap<>();
    for (Assignments.Assignment assignment : assignments) {
      SqlType type = assignment.column().type();
      if (assignment.input().isPresent()) {
        direct.merge(assignment.input().get(), type, UntypedValues::finer);
      } else {
        new OrderedValues(planning.written(assignment.expression(), assignment.origin()))
            .handedOn().stream()
                .flatMap(name -> inputs.find(name).stream())
                .forEach(column -> fed.merge(column, type, UntypedValues::finer));
      }
    }
    direct.forEach(
        (column, type) ->
            fed.merge(column, type, (indirect, own) -> own.kind() == Kind.TEXT ? indirect : own));
  }

  /** The value by which to order a column; empty where that is the column itself. */
  Optional<InputScope.Value> valueOf(int column) {
    if (!isUntyped.test(column)) {
      return Optional.empty();
    }
    ordered.add(column);
    SqlType type = fed.get(column);
    if (inputs.typedColumns().contains(column)
        && inputs.mayBeNumbersAsText(column)
        && (type == null || type.kind() == Kind.TEXT)) {
      type = planning.type("decimal", planning.step().origin());
    }
    if (type == null) {
      asText.add(new OrderedText(inputs.name(column), inputs.arrived(column)));
    }
    return Optional.ofNullable(type)
        .filter(found -> found.kind() != Kind.TEXT && !planning.conversions().isJson(found))
        .map(found -> inputs.as(column, found));
  }

  /**
   * The keys by which {@code order_by} sorts a column. Of a file's that feeds nothing, the numbers
   * come first, then the dates that begin with the year, each by value, and then other text.
   */
  List<InputScope.Value> sortKeys(int column) {
    if (!planning.step().source().isText() || !isUntyped.test(column) || fed.containsKey(column)) {
      return List.of(valueOf(column).orElseGet(() -> inputs.value(column)));
    }
    Origin origin = planning.step().origin();
    InputScope.Value text = inputs.value(column);
    InputScope.Value number = inputs.as(column, planning.type("decimal", origin));
    InputScope.Value moment =
        inputs.convert(
            new InputScope.Value(
                "replace(%s, '/', '-')".formatted(text.sql()), text.type(), Sql.FALSE, true),
            planning.conversions().arrivingAs(planning.type("timestamptz", origin)));
    String neither = "(%s) is null and (%s) is null".formatted(number.sql(), moment.sql());
    asText.add(new OrderedText(inputs.name(column), "(" + Sql.when(neither, text.sql()) + ")"));
    return List.of(number, moment, text);
  }

  /** Notes text that an expression orders, if it is made of input columns and one has no type. */
  void note(ReworkedText text) {
    List<Integer> columns =
        text.columns().stream().flatMap(name -> inputs.find(name).stream()).toList();
    if (columns.size() == text.columns().size()) {
      UnaryOperator<String> sqlOf = name -> inputs.arrived(inputs.find(name).orElseThrow());
      columns.stream()
          .filter(isUntyped::test)
          .findFirst()
          .map(column -> new OrderedText(inputs.name(column), text.values().apply(sqlOf), true))
          .ifPresent(asText::add);
    }
  }

  /** What is ordered as text, which is right only if it is real text. */
  List<OrderedText> asText() {
    return List.copyOf(asText);
  }

  /**
   * Runs a check of SQL over these columns, whose fault may lie in the types they are ordered by.
   */
  <T> T advising(String written, Set<Integer> columns, Origin origin, Supplier<T> check) {
    List<Integer> computed =
        Arithmetic.operandsIn(planning.written(written, origin)).stream()
            .flatMap(name -> inputs.find(name).stream())
            .filter(column -> columns.contains(column) && isUntyped.test(column))
            .distinct()
            .toList();
    if (!computed.isEmpty() && planning.conversions().computesWithText()) {
      throw origin.invalid(UntypedValues.inArithmetic(inputs.names(computed)));
    }
    try {
      return check.get();
    } catch (SluiceException e) {
      if (!computed.isEmpty() && e.kind() == SluiceException.Kind.INVALID) {
        throw new SluiceException(
            e.kind(), e.getMessage() + " " + UntypedValues.inArithmetic(inputs.names(computed)), e);
      }
      List<Integer> suspects = columns.stream().filter(ordered::contains).toList();
      if (suspects.isEmpty() || e.kind() != SluiceException.Kind.INVALID) {
        throw e;
      }
      throw new SluiceException(
          e.kind(), e.getMessage() + " " + UntypedValues.remedy(inputs.names(suspects)), e);
    }
  }
}
