package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One kind of flow node: its SQL, what becomes of bad rows at it, and where its columns come from.
 * Only {@link #select} has no default. The defaults suit a node that takes rows one by one.
 */
interface Node extends Operation {

  /** The largest number that an option takes. */
  long LARGEST_NUMBER = 999_999_999_999_999_999L;

  static Node of(FlowNode node) {
    return (Node) node.operation();
  }

  /** The query for its rows. Its inputs have no bad rows, unless it {@link #takesBadRows}. */
  Select select(NodeScope scope);

  /** Comes first when it is computed. False says that there is nothing to read. */
  default boolean begin(NodeScope scope) {
    return true;
  }

  /** Comes last when it is computed, given the number of rows that its query gave. */
  default void finish(NodeScope scope, long rows) {}

  /** One of its {@link #groups}, or all its rows. */
  default Relation output(Relation rows, @Nullable String group) {
    return rows;
  }

  /**
   * Whether it can do without some rows of an input, and take them later by themselves. If not, a
   * bad row there terminates the step.
   */
  default boolean isRowWise(NodeScope scope, int input) {
    return expressions().stream()
        .flatMap(sql -> SqlText.of(sql, scope.syntax().lexicon()).tokens().stream())
        .noneMatch(token -> token.is("over"));
  }

  /** The input from which its rows have their file and line, and whose bad rows pass it by. */
  default int leadingInput(NodeScope scope) {
    return 0;
  }

  /** Whether it only rearranges rows, so that bad ones can go through it like the others. */
  default boolean takesBadRows() {
    return false;
  }

  /** What it makes of the text of each {@link BadRow} that passes it by. */
  default Optional<UnaryOperator<String>> onBadRows(NodeScope scope) {
    return Optional.empty();
  }

  /** The faults, of kinds of its own, for which it may reject a row. */
  default List<Fault> faults(String node) {
    return List.of();
  }

  /**
   * A query for the rows of its leading input that it rejects, each with its {@code sl_row} and, in
   * {@code sl_reason}, a {@link Fault#with}. It runs before {@link #select}, which sees the rest.
   */
  default Optional<String> refusals(NodeScope scope) {
    return Optional.empty();
  }

  /**
   * How rows with these columns come in as text: its source's, or its input's when they re-enter.
   */
  default Intake intake(NodeScope scope, List<Column> columns, List<Tag> tags) {
    Intake.Origin origin = scope.inputs().isEmpty() ? Intake.Origin.DATABASE : Intake.Origin.NODE;
    return new Intake(scope, columns, origin, tags);
  }

  /** The columns that it makes, each with the input columns that it may read for that. */
  default Map<String, List<String>> made() {
    Map<String, List<String>> made = new LinkedHashMap<>();
    computed().forEach((column, sql) -> made.put(column, Lineage.namesIn(sql)));
    return made;
  }

  /** Whether any of its columns may be made of any of its input's. */
  default boolean isOpaque() {
    return false;
  }

  /** The columns of an input whose values may become those of one of its own, as they are. */
  default List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    return Lineage.under(computed(), column)
        .map(sql -> new OrderedValues(SqlText.of(sql, lexicon)).handedOn())
        .orElse(Lineage.isAmong(made().keySet(), column) ? List.of() : List.of(column));
  }

  /** The input columns of whose text it makes that of one of its own. */
  default List<String> reworkedInto(String column, Lexicon lexicon) {
    return Lineage.under(computed(), column)
        .map(sql -> new OrderedValues(SqlText.of(sql, lexicon)).textsGiven())
        .orElse(List.of());
  }

  /** Whether it brings a column in as text only because nobody gave it a type. */
  default boolean leavesUntyped(String column, Database database) {
    return false;
  }

  /** What it orders or compares. */
  default OrderedColumns.Uses ordered(Session session) {
    List<OrderedValues> all =
        expressions().stream().map(sql -> OrderedColumns.read(session, sql)).toList();
    return new OrderedColumns.Uses(
        all.stream().flatMap(values -> values.ordered().stream()).toList(),
        all.stream().flatMap(values -> values.reworked().stream()).toList(),
        false);
  }
}
