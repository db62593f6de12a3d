package io.sluice.core.errorstack.edits;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Consumer;

/** Finds the columns that selected rows have, without reading their values. */
final class ColumnSurvey {
  private static final JsonFactory JSON = new JsonFactory();

  private final Consumer<String> columns;
  private long rows;

  private ColumnSurvey(Consumer<String> columns) {
    this.columns = columns;
  }

  /** Returns the number of rows. */
  static long of(Stacks stacks, Selection selection, Consumer<String> columns) {
    Session session = stacks.session();
    ColumnSurvey survey = new ColumnSurvey(columns);
    for (ErrorStack stack : stacks.holding(selection)) {
      session.stream(
          "select row_values from %s where %s order by id"
              .formatted(
                  stack.sql(session),
                  RowSearch.of(session, stack, selection).among(selection.states())),
          found ->
              found
                  .map(row -> Objects.requireNonNull(row.get(0)))
                  .filter(
                      json ->
                          selection.where().isEmpty()
                              || Columns.match(Json.readRow(json), selection.where()))
                  .forEach(survey::add));
    }
    if (survey.rows == 0) {
      stacks.refuseUnknownColumns(selection, 0);
    }
    return survey.rows;
  }

  private void add(String json) {
    rows++;
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        columns.accept(name);
        parser.nextToken();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
