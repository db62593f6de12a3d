package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Assignments.Assignment;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * In a lookup into the step's own target, a row with no match awaits the row of the load that has
 * the values.
 */
final class AwaitingParents extends Awaiting {
  private final List<Assignment> assignments;
  private List<MappedColumn> filled = List.of();
  private boolean isPossible = true;
  private boolean isInherited;

  private AwaitingParents(Planning planning, Sought sought, List<Assignment> assignments) {
    super(planning, sought);
    this.assignments = assignments;
  }

  /**
   * Empty where no row of the load can match, or where each would find itself: such a lookup asks
   * what the target had.
   */
  static Optional<Awaiting> of(Planning planning, Sought sought, List<Assignment> assignments) {
    List<Optional<Integer>> fills =
        sought.columns().stream()
            .flatMap(
                column ->
                    assignments.stream()
                        .filter(assignment -> assignment.column().name().equals(column)))
            .map(Assignment::input)
            .toList();
    boolean findsItself =
        fills.size() == sought.columns().size()
            && IntStream.range(0, fills.size())
                .allMatch(i -> fills.get(i).equals(Optional.of(sought.inputs().get(i))));
    return fills.size() < sought.columns().size()
            || findsItself
            || planning.step().strategy().time().isPresent()
        ? Optional.empty()
        : Optional.of(new AwaitingParents(planning, sought, assignments));
  }

  /** The rows that the step clears are no parents. */
  @Override
  String sees() {
    return isPossible ? Sql.not(planning.cleared()) : Sql.TRUE;
  }

  @Override
  String number(String missed) {
    return isPossible
        ? Sql.when(missed, Awaited.parent(sought.number()))
        : planning.conversions().nullOf(planning.conversions().bigint());
  }

  @Override
  String matches(String missed) {
    return isPossible ? Awaited.parents(sought.number()) : number(missed);
  }

  @Override
  Optional<String> known(TableColumn column) {
    if (!isPossible) {
      return Optional.of(planning.conversions().nullOf(column.type()));
    }
    return isFilled(column)
        ? Optional.of(lent(column))
        : Optional.of(column.knownDefault(planning.conversions()))
            .filter(unused -> column.hasKnownDefault());
  }

  /** The lookup then sees only the rows that the target had. */
  @Override
  void cannotWaitFor(TableColumn column, Origin origin) {
    isPossible = false;
  }

  @Override
  List<Column> attached(Set<TableColumn> used) {
    SqlType number = planning.conversions().bigint();
    return Stream.concat(
            Stream.of(
                new Column(Awaited.parent(sought.number()), number),
                new Column(Awaited.parents(sought.number()), number)),
            used.stream()
                .filter(this::isFilled)
                .map(column -> new Column(lent(column), column.type())))
        .toList();
  }

  @Override
  void settle(
      List<MappedColumn> columns,
      Set<TableColumn> used,
      Set<String> placeheld,
      Set<String> inherited) {
    filled = columns;
    isPossible &= used.stream().map(TableColumn::name).noneMatch(placeheld::contains);
    isInherited = used.stream().map(TableColumn::name).anyMatch(inherited::contains);
  }

  @Override
  Optional<Awaited> plan(Rule rule, String source, Set<TableColumn> used) {
    List<Awaited.Lent> lent =
        filled.stream()
            .filter(column -> used.contains(column.column()))
            .map(
                column ->
                    new Awaited.Lent(
                        lent(column.column()),
                        column.column().type(),
                        column.inserted(planning.conversions())))
            .toList();
    Texts texts = planning.texts();
    String why =
        texts.literal(
            "the row of this load that it refers to is not loaded, or is its own ancestor");
    return Optional.of(
            new Awaited(
                rule.where(Sql.FALSE, why),
                sought.table(),
                source,
                sought.columns(),
                sought.inputs(),
                drawn(),
                null,
                lent,
                isInherited))
        .filter(unused -> isPossible);
  }

  private boolean isFilled(TableColumn column) {
    return assignments.stream().anyMatch(assignment -> assignment.column().equals(column));
  }

  private String lent(TableColumn column) {
    return Awaited.parent(sought.number()) + "_" + sought.table().columns().indexOf(column);
  }
}
