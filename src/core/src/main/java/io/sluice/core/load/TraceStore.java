package io.sluice.core.load;

import io.sluice.core.Json;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Keep;
import io.sluice.core.plan.Texts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.TargetStrategy;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Copies a step's rows, as they stood at the points that {@code keep} names, to temporary storage.
 */
public final class TraceStore {
  private final PlannedStep load;
  private final Keep keep;
  private final Texts texts;
  private final Optional<JudgedRows> delta;

  /** {@code judgement} is empty for a step that failed before its rows were checked. */
  public TraceStore(PlannedStep load, Optional<Judgement> judgement) {
    this.load = load;
    this.keep = load.step().keep();
    this.texts = load.texts();
    this.delta = judgement.map(found -> found.delta(load));
  }

  public static boolean isWanted(Keep keep, Status status) {
    return !keep.after().isEmpty()
        && !(keep.until() == Keep.Until.SUCCESS && status == Status.SUCCESS);
  }

  /** Replaces whatever an earlier try of the step has kept. */
  public void keep(Session session, KnownColumns columns, Map<String, String> filesReadOnce) {
    Database database = load.database();
    for (String table : List.of("kept_sets", "kept_rows")) {
      session.execute(
          "delete from %s where run_id = ? and step_name = ?".formatted(database.work(table)),
          load.run().runId(),
          load.step().name());
    }
    List<Keep.Point> points =
        keep.after().stream()
            .filter(point -> delta.isPresent() || point == Keep.Point.EXTRACT)
            .sorted()
            .toList();
    points.forEach(
        point ->
            session.execute(
                "insert into %s (run_id, step_name, kept_after, row_position, outcome, file_path, file_line, row_values, spellings, malformed, reasons, fingerprint) %s"
                    .formatted(database.work("kept_rows"), rowsAt(session, point))));
    LocalDateTime now = session.database().now();
    session.execute(
        "insert into %s (run_id, mapping, step_name, keep_until, expires_at, detail, points, input_columns, kept_at, files_read_once) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            .formatted(database.work("kept_sets")),
        load.run().runId(),
        load.run().mapping(),
        load.step().name(),
        keep.until() == Keep.Until.EXPIRY ? "time" : keep.until().name().toLowerCase(Locale.ROOT),
        keep.period() == null ? null : now.plus(keep.period()),
        keep.detail().keyword(),
        Json.write(points.stream().map(Keep.Point::keyword).toList()),
        Json.write(columns),
        now,
        Json.write(filesReadOnce));
  }

  private String rowsAt(Session session, Keep.Point point) {
    String from =
        (delta.isPresent() ? StagedRows.inOrder(load) : StagedRows.asStaged(load)) + " staged";
    String values = load.plan().input().json(load.dialect());
    Optional<ErrorStack> stack = load.errorStack(session).filter(ErrorStack::hasFixes);
    if (point == Keep.Point.EXTRACT && stack.isPresent()) {
      from +=
          " left join (select id as sl_fix, arrived_values as sl_arrived from %s) fix on sl_fix = sl_fix_id"
              .formatted(stack.get().sql(session));
      values = "coalesce(sl_arrived, %s)".formatted(values);
    }
    if (point == Keep.Point.TRANSFORM) {
      from +=
          " join (select sl_row as sl_mapped, %s as sl_values from %s m) mapped on sl_mapped = sl_row"
              .formatted(targetValues(), new MappedRows(load).relation());
      values = "sl_values";
    }
    String outcome = texts.none();
    String reasons = texts.none();
    if (delta.isPresent()) {
      from +=
          " left join (select sl_row as sl_judged, %s as sl_outcome, %s as sl_why from %s) judged on sl_judged = sl_row"
              .formatted(
                  outcome(),
                  Sql.when(
                      Verdict.isAny(Verdict.REJECTED), texts.jsonArray(SystemColumn.REASONS.sql())),
                  delta.get().table());
      outcome =
          "coalesce(sl_outcome, %s)"
              .formatted(label(TargetStrategy.of(load).classify(load).usual()));
      reasons = "sl_why";
    }
    String wanted =
        Sql.and(
            point == Keep.Point.EXTRACT ? Sql.TRUE : outcome + " <> " + label(Verdict.FILTERED),
            point == Keep.Point.EXTRACT || point == Keep.Point.FILTER
                ? Sql.TRUE
                : outcome + " <> " + label(Verdict.HELD),
            keep.detail() == Keep.Detail.ALL
                ? Sql.TRUE
                : "%s in (%s, %s)"
                    .formatted(outcome, label(Verdict.REJECTED), label(Verdict.HELD)));
    return "select %s, %s, %s, sl_row, %s, sl_file, sl_line, %s, sl_spellings, sl_malformed, %s, sl_fingerprint from %s where %s"
        .formatted(
            load.runId(),
            texts.literal(load.step().name()),
            texts.literal(point.keyword()),
            outcome,
            values,
            reasons,
            from,
            wanted);
  }

  private String targetValues() {
    Map<String, String> values = new LinkedHashMap<>();
    load.plan()
        .transform()
        .filled()
        .forEach(
            filled ->
                values.put(
                    filled.name(),
                    load.syntax()
                        .jsonString(
                            load.dialect()
                                .conversions()
                                .asText(filled.value(), filled.column().type()))));
    return texts.jsonObject(values);
  }

  private String outcome() {
    return Arrays.stream(Verdict.values())
        .map(verdict -> " when " + verdict.sql() + " then " + label(verdict))
        .collect(Collectors.joining("", "case " + Verdict.OF_ROW, " end"));
  }

  private String label(Verdict verdict) {
    return texts.literal(verdict.count().label());
  }
}
