package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.ledger.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row of an error stack.
 *
 * @param run the run that first stored it
 * @param lastRun the run that last judged it
 * @param values the input row as text, fixes included
 * @param malformed why its line could not be split into fields
 * @param fixedAt the time of its last fix
 * @param edited whether it was fixed since a run last judged it, so that its reasons may be old
 */
public record ErrorRow(
    long id,
    String step,
    ErrorState state,
    String run,
    String lastRun,
    @Nullable String file,
    @Nullable Long line,
    Map<String, @Nullable String> values,
    List<Reason> reasons,
    @Nullable String malformed,
    long revision,
    Instant storedAt,
    Instant changedAt,
    @Nullable Instant fixedAt,
    boolean edited) {

  public static final String WHY_HELD = "was held back by a row with its semantic key or unit";

  /** The condition for {@link #edited}: its last change was a fix. */
  static final String IS_EDITED = "fixed_at = changed_at";

  static final String COLUMNS =
      "id, state, run_id, last_run_id, file_path, file_line, row_values, reasons, malformed, revision, stored_at, changed_at, fixed_at, "
          + IS_EDITED
          + " as edited";

  static ErrorRow read(String step, ResultSet row, Function<String, List<Reason>> reasons)
      throws SQLException {
    long line = row.getLong("file_line");
    return new ErrorRow(
        row.getLong("id"),
        step,
        ErrorState.of(row.getString("state")),
        row.getString("run_id"),
        row.getString("last_run_id"),
        row.getString("file_path"),
        line == 0 ? null : line,
        Collections.unmodifiableMap(Json.readRow(row.getString("row_values"))),
        reasons.apply(row.getString("reasons")),
        row.getString("malformed"),
        row.getLong("revision"),
        Objects.requireNonNull(Timestamps.read(row, "stored_at")),
        Objects.requireNonNull(Timestamps.read(row, "changed_at")),
        Timestamps.read(row, "fixed_at"),
        row.getBoolean("edited"));
  }

  /** Whether it was refused because the target's row with its key may be newer. */
  public boolean mayBeOlder() {
    return reasons.stream().map(Reason::message).anyMatch(Reason.MAY_BE_OLDER::equals);
  }

  /** Its file and line, as in {@code data/sales.csv:4}; null for a table or query. */
  public @Nullable String source() {
    return file == null || line == null ? file : file + ":" + line;
  }

  /** Its reasons on one line. */
  public String why() {
    return state == ErrorState.HELD
        ? WHY_HELD
        : reasons.stream()
            .map(reason -> reason.check() + ": " + reason.message())
            .collect(Collectors.joining("; "));
  }

  /** The row's own spelling of a column's name. */
  public Optional<String> column(String name) {
    return Columns.find(values.keySet(), name);
  }

  /** The row's columns that its reasons blame. */
  public List<String> faultyColumns() {
    return reasons.stream()
        .flatMap(reason -> reason.inputs().stream())
        .flatMap(name -> column(name).stream())
        .distinct()
        .toList();
  }
}
