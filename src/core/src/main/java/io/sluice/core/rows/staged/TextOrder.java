package io.sluice.core.rows.staged;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.plan.Input;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.function.Function;

/** Keeps a step from ordering a file's numbers and dates as text, where 9 would beat 100. */
public final class TextOrder {
  private static final List<String> YEAR_LAST =
      List.of("0.0.0000%", "0.00.0000%", "00.0.0000%", "00.00.0000%");

  private TextOrder() {}

  public static void requireRealText(Session session, PlannedStep load) {
    String rows =
        StagedRows.asStaged(load) + " staged where sl_malformed is null and sl_error_id is null";
    load.plan().transform().orderedAsText().forEach(text -> text.requireRealText(session, rows));
  }

  /** In {@code order_by}, one such date is enough to let an older row win. */
  public static void requireNoDates(Session session, PlannedStep load) {
    if (!load.step().source().isText()) {
      return;
    }
    Input input = load.plan().input();
    for (Ordering ordering : load.step().orderBy()) {
      if (InputNames.find(
              load.step().source().types().keySet(), Function.identity(), ordering.column())
          .isEmpty()) {
        InputNames.find(input.names(), Function.identity(), ordering.column())
            .map(input.names()::indexOf)
            .filter(column -> feedsNothing(load, column) || isReadOnlyAsText(input, column))
            .ifPresent(column -> requireNoDates(session, load, column));
      }
    }
  }

  /** The databases share no regular expressions. */
  private static String withZeros(String text) {
    String zeros = text;
    for (char digit = '1'; digit <= '9'; digit++) {
      zeros = "replace(%s, '%s', '0')".formatted(zeros, digit);
    }
    return zeros;
  }

  private static boolean feedsNothing(PlannedStep load, int column) {
    String name = load.plan().input().names().get(column);
    return load.plan().transform().orderedAsText().stream()
        .anyMatch(text -> !text.reworked() && text.column().equals(name));
  }

  private static boolean isReadOnlyAsText(Input input, int column) {
    return input.readings().stream()
        .filter(reading -> reading.column() == column)
        .allMatch(reading -> reading.type().kind() == SqlType.Kind.TEXT);
  }

  private static void requireNoDates(Session session, PlannedStep load, int column) {
    Input input = load.plan().input();
    String text = input.arrived(column, load.dialect());
    String dotted = "replace(replace(%s, '/', '.'), '-', '.')".formatted(text);
    String looksLikeDate =
        Sql.and(
            "sl_malformed is null",
            dotted + " like '%._%.____%'",
            Sql.or(
                YEAR_LAST.stream()
                    .map(shape -> withZeros(dotted) + " like '" + shape + "'")
                    .toList()));
    session
        .first(
            "select %s from %s staged where %s limit 1"
                .formatted(text, StagedRows.asStaged(load), looksLikeDate),
            row -> row.getString(1))
        .ifPresent(
            example -> {
              throw SluiceException.failed(
                  "order_by: '%s' has values such as '%s', which would be sorted as text. Give it a type under the source's 'types': date, timestamp, or text if that is meant"
                      .formatted(input.names().get(column), example));
            });
  }
}
