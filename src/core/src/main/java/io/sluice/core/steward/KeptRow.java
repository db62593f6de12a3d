package io.sluice.core.steward;

import io.sluice.core.Json;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.mapping.Keep;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One input row on its way through a step.
 *
 * @param position its place in the input, from 1; negative for a row from the error stack
 * @param outcome where it ended, such as {@code inserted} or {@code filtered}
 * @param values by the point after which they were kept, in the step's order
 */
public record KeptRow(
    long position,
    @Nullable String file,
    @Nullable Long line,
    @Nullable String outcome,
    List<Reason> reasons,
    Map<Keep.Point, Map<String, @Nullable String>> values) {

  static final String COLUMNS =
      "row_position, kept_after, file_path, file_line, outcome, reasons, row_values";

  /** Reads the row at one point, from its {@link #COLUMNS}. */
  static KeptRow read(List<@Nullable String> row) {
    String line = row.get(3);
    String reasons = row.get(5);
    return new KeptRow(
        Long.parseLong(row.get(0)),
        row.get(2),
        line == null || line.equals("0") ? null : Long.valueOf(line),
        row.get(4),
        reasons == null ? List.of() : Reason.listOf(reasons),
        Map.of(Keep.Point.valueOf(row.get(1).toUpperCase(Locale.ROOT)), Json.readRow(row.get(6))));
  }

  /** Adds what is known of the same row at another point. */
  KeptRow with(KeptRow other) {
    Map<Keep.Point, Map<String, @Nullable String>> both = new EnumMap<>(values);
    both.putAll(other.values);
    return new KeptRow(
        position,
        file == null ? other.file : file,
        line == null ? other.line : line,
        outcome == null ? other.outcome : outcome,
        reasons.isEmpty() ? other.reasons : reasons,
        both);
  }
}
