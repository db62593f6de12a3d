package io.sluice.core.steward;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.edits.Columns;
import io.sluice.core.mapping.Keep;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one step of one run has in temporary storage. */
public final class Trace {
  private final Database database;
  private final String runId;
  private final String step;

  /**
   * Which rows to show.
   *
   * @param position a row's place in the input
   * @param line a line of the source file
   * @param where values that the row has at any one point
   */
  public record Filter(
      @Nullable Long position, @Nullable Long line, Map<String, @Nullable String> where) {}

  private Trace(Database database, String runId, String step) {
    this.database = database;
    this.runId = runId;
    this.step = step;
  }

  /** Refuses a run or step of which nothing is kept, and says how to keep something. */
  public static Trace of(Project project, String runId, String step) {
    Database database = project.database(new AuditTrail(project).get(runId).connection());
    List<String> steps =
        database.read(
            session ->
                session.list(
                    "select step_name from %s where run_id = ? order by step_name"
                        .formatted(database.work("kept_sets")),
                    row -> row.getString(1),
                    runId));
    if (!steps.contains(step)) {
      throw SluiceException.invalid(
          "Run %s has no kept rows for step '%s': the step has no `keep`, or they have expired or were purged.%s"
              .formatted(
                  runId, step, steps.isEmpty() ? "" : " " + Suggestions.suggest(step, steps)));
    }
    return new Trace(database, runId, step);
  }

  /** Streams rows in input order, and returns their number. */
  public long forEach(Filter filter, long limit, Consumer<KeptRow> consumer) {
    Gathering gathering = new Gathering(filter, limit, consumer);
    return database.read(
        session -> {
          session.stream(
              query(filter, limit), rows -> rows.map(KeptRow::read).forEach(gathering::add));
          gathering.finishRow();
          return gathering.given;
        });
  }

  private String query(Filter filter, long limit) {
    Syntax syntax = database.dialect().syntax();
    String kept =
        "from %s where run_id = %s and step_name = %s"
            .formatted(database.work("kept_rows"), syntax.text(runId), syntax.text(step));
    List<String> conditions = new ArrayList<>();
    if (filter.position() != null) {
      conditions.add("row_position = " + filter.position());
    }
    if (filter.line() != null) {
      conditions.add("file_line = " + filter.line());
    }
    filter.where().values().stream()
        .filter(Objects::nonNull)
        .forEach(value -> conditions.add(Columns.mayHold(syntax, "row_values", value)));
    String narrowed =
        conditions.stream()
            .map(
                condition ->
                    " and row_position in (select row_position %s and %s)"
                        .formatted(kept, condition))
            .collect(Collectors.joining());
    boolean bounded = filter.where().isEmpty() && limit < Integer.MAX_VALUE;
    return "select %s %s%s order by row_position%s"
        .formatted(
            KeptRow.COLUMNS,
            kept,
            narrowed,
            bounded ? " limit " + limit * Keep.Point.values().length : "");
  }

  /** Joins a row's points, which come one after the other. */
  private static final class Gathering {
    private final Filter filter;
    private final long limit;
    private final Consumer<KeptRow> consumer;
    private @Nullable KeptRow current;
    private long given;

    Gathering(Filter filter, long limit, Consumer<KeptRow> consumer) {
      this.filter = filter;
      this.limit = limit;
      this.consumer = consumer;
    }

    void add(KeptRow point) {
      if (current != null && current.position() == point.position()) {
        current = current.with(point);
      } else {
        finishRow();
        current = point;
      }
    }

    void finishRow() {
      if (current != null
          && given < limit
          && current.values().values().stream()
              .anyMatch(values -> Columns.match(values, filter.where()))) {
        consumer.accept(current);
        given++;
      }
    }
  }
}
