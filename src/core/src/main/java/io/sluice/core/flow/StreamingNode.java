package io.sluice.core.flow;

import io.sluice.core.database.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node that works rows out in Java, one input row at a time. Each gives any number of results or
 * is rejected. By default its rows are the input's, with the results' columns added.
 */
interface StreamingNode extends Node {

  /** An input row's number, and the canonical texts of its {@link #arguments}. */
  record Row(long number, List<@Nullable String> values) {}

  /** Takes what becomes of rows, in any order but from one thread at a time. */
  interface Results {

    /** Adds one result of a row: a text for each of the {@link #results}. */
    void add(Row row, List<@Nullable String> values);

    /** Rejects a row for one of the node's {@link #faults}, whatever results it has so far. */
    void reject(Row row, Fault fault, String message);
  }

  /** Goes through the rows, which are read as they are asked for. */
  interface Mapper {
    void map(Stream<Row> rows, Results results);
  }

  /** The columns of {@code scope.input().fields("i")} that it reads; at least one. */
  List<Field> arguments(NodeScope scope);

  /** The columns that it gives. A text that does not convert to its type rejects the row. */
  List<Column> results(NodeScope scope);

  /** Gets ready to map. The scope's session is free now, and busy while the mapper runs. */
  Mapper mapper(NodeScope scope);

  @Override
  default Optional<String> refusals(NodeScope scope) {
    return Optional.of(
        new StreamedRows(scope, results(scope)).load(arguments(scope), mapper(scope)));
  }

  @Override
  default Select select(NodeScope scope) {
    return new StreamedRows(scope, results(scope)).addedTo(scope.input().fields("i").selections());
  }
}
