package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Mapping;
import io.sluice.spi.yaml.Suggestions;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The error stacks of one mapping, as one session finds them. */
record Stacks(Session session, Mapping mapping, List<ErrorStack> all) {
  private static final int ROWS_SAMPLED = 1_000;

  static Stacks of(Session session, Mapping mapping) {
    return new Stacks(
        session,
        mapping,
        WorkSchema.exists(session) ? ErrorStack.all(session, mapping.name()) : List.of());
  }

  /** The stacks that may hold selected rows. An unknown step or run is refused. */
  List<ErrorStack> holding(Selection selection) {
    String run = selection.run();
    if (run != null && !hasRun(run)) {
      throw SluiceException.invalid(
          "Mapping '%s' has no run '%s'. `sluice runs %s` lists its runs"
              .formatted(mapping.name(), run, mapping.name()));
    }
    String step = selection.step();
    if (step == null) {
      return all;
    }
    List<ErrorStack> found = all.stream().filter(stack -> stack.step().equals(step)).toList();
    if (found.isEmpty()) {
      // A step that has left the mapping keeps its stack; one that never failed a row has none.
      mapping.step(step);
    }
    return found;
  }

  /** Gives selected rows to the consumer in the order of their ids, and returns their number. */
  long forEach(Selection selection, long after, long limit, Consumer<ErrorRow> consumer) {
    long given = scan(selection, after, limit).forEach(limit, consumer);
    if (given == 0) {
      refuseUnknownColumns(selection, after);
    }
    return given;
  }

  RowScan scan(Selection selection, long after, long wanted) {
    return new RowScan(session, holding(selection), selection, after, wanted);
  }

  /** Gives the consumer the rows that have these ids, in any state, and returns the other ids. */
  List<Long> withIds(Collection<Long> ids, Consumer<ErrorRow> consumer) {
    Set<Long> unknown = new LinkedHashSet<>(ids);
    if (!ids.isEmpty()) {
      forEach(
          Selection.ofIds(List.copyOf(ids)),
          0,
          ids.size(),
          consumer.andThen(row -> unknown.remove(row.id())));
    }
    return List.copyOf(unknown);
  }

  SluiceException unknown(long id) {
    return SluiceException.invalid(
        "Mapping '%s' has no error row %d. `sluice errors list %s` shows the ids"
            .formatted(mapping.name(), id, mapping.name()));
  }

  /** Rises with every change to any of the stacks. */
  long revision() {
    return all.stream().mapToLong(ErrorStack::revision).sum();
  }

  private boolean hasRun(String run) {
    return WorkSchema.exists(session)
        && new RunLog(session, run).mapping().equals(Optional.of(mapping.name()));
  }

  /** The columns of some stacks' first and last rows. */
  Set<String> sampledColumns(List<ErrorStack> stacks) {
    Set<String> columns = new LinkedHashSet<>();
    for (ErrorStack stack : stacks) {
      for (String order : List.of("id", "id desc")) {
        session.stream(
            "select row_values from %s order by %s limit %d"
                .formatted(stack.sql(session), order, ROWS_SAMPLED),
            rows -> rows.forEach(row -> columns.addAll(Json.readRow(row.get(0)).keySet())));
      }
    }
    return columns;
  }

  /** A mistyped column matches no row, which must not pass for "there are none". */
  void refuseUnknownColumns(Selection selection, long after) {
    if (after > 0 || selection.where().isEmpty()) {
      return;
    }
    Set<String> columns = sampledColumns(holding(selection));
    for (String column : selection.where().keySet()) {
      if (!columns.isEmpty() && Columns.find(columns, column).isEmpty()) {
        throw SluiceException.invalid(
            "The error rows of '%s' have no column '%s'. %s"
                .formatted(mapping.name(), column, Suggestions.suggest(column, columns)));
      }
    }
  }
}
