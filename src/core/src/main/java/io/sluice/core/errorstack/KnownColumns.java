package io.sluice.core.errorstack;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.plan.SourceShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The input columns that a step has had, so that its open rows can be replayed without a source.
 */
public record KnownColumns(SourceShape.Kind kind, List<Column> columns) {

  public static KnownColumns of(SourceShape shape) {
    return new KnownColumns(shape.kind(), shape.columns());
  }

  /** Adds a run's columns to those that the stack knows. */
  public static void remember(Session session, ErrorStack stack, SourceShape shape) {
    SourceShape before = read(session, stack);
    SourceShape merged = merge(shape, before);
    if (!of(merged).equals(of(before))) {
      session.execute(
          "update %s set input_columns = ? where mapping = ? and step_name = ?"
              .formatted(session.database().work("error_stacks")),
          Json.write(of(merged)),
          stack.mapping(),
          stack.step());
    }
  }

  public SourceShape shape() {
    return SourceShape.of(kind, columns);
  }

  public static SourceShape read(Session session, ErrorStack stack) {
    return session
        .first(
            "select input_columns from %s where mapping = ? and step_name = ? and input_columns is not null"
                .formatted(session.database().work("error_stacks")),
            row -> Json.read(row.getString(1), KnownColumns.class).shape(),
            stack.mapping(),
            stack.step())
        .orElse(SourceShape.of(SourceShape.Kind.FILE, List.of()));
  }

  /** The present columns, then those that are gone. */
  public static SourceShape merge(SourceShape present, SourceShape past) {
    List<Column> columns = new ArrayList<>(present.columns());
    Map<String, String> still = InputNames.pair(past.names(), present.names()).partners();
    past.columns().stream()
        .filter(column -> !still.containsKey(column.name()))
        .forEach(columns::add);
    return SourceShape.of(present.kind(), columns);
  }
}
