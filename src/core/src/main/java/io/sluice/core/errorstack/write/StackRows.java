package io.sluice.core.errorstack.write;

import io.sluice.core.check.Asides;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.flow.BadRow;
import io.sluice.core.plan.Texts;
import io.sluice.core.plan.Unit;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Queries that give rows of the delta as the error stack stores them.
 *
 * @param stack the SQL for its table
 * @param condition which rows
 * @param state the SQL for a row's state
 * @param lastId the id before the first of them
 */
record StackRows(
    JudgedRows delta,
    Extract extract,
    String stack,
    String condition,
    String state,
    ReasonCounts reasons,
    long lastId) {
  private static final Set<String> NUMBERS =
      Set.of("id", "revision", "arrival", "batch", "file_line");

  /** The state that a row's verdict gives it. */
  static String stateByVerdict(Texts texts) {
    return "case %s when 'R' then %s when 'H' then %s when 'S' then %s else %s end"
        .formatted(
            Verdict.OF_ROW,
            texts.literal(ErrorState.REJECTED.label()),
            texts.literal(ErrorState.HELD.label()),
            texts.literal(ErrorState.SUPERSEDED.label()),
            texts.literal(ErrorState.RESOLVED.label()));
  }

  /** A held row has no reasons yet, and a closed one keeps those that it had. */
  static String verdictColumns(PlannedStep load, String state, ReasonCounts reasons) {
    Texts texts = load.texts();
    String ofBad = "case %s when 'R' then %%s when 'H' then %%s end".formatted(Verdict.OF_ROW);
    return "%s as sl_state, %s as sl_why, %s as sl_checks, sl_key, sl_line_key%s"
        .formatted(
            state,
            ofBad.formatted(texts.jsonArray("sl_reasons"), texts.literal("[]")),
            ofBad.formatted(reasons.checks(), texts.literal("[]")),
            load.unit().isPresent() ? ", " + Unit.COLUMN : "");
  }

  /** The rows that take an open row's place, whose id is {@code sl_id}, with {@link #values}. */
  String heirs() {
    Map<String, String> values = values();
    return "select error_id as sl_id, %s from %s join %s replaced on heir_row = sl_bad"
        .formatted(
            Sql.list(Sql.named(List.copyOf(values.values()), List.copyOf(values.keySet()))),
            from(),
            Asides.replacedRows(delta.load()));
  }

  /** The rows that are added, with {@link #columns}. */
  String added(String now, boolean lessHeirs) {
    // SQLite indexes a computed column only against another computed value.
    return "select %s\nfrom %s%s"
        .formatted(
            Sql.list(allValues(now).values()),
            from(),
            lessHeirs
                ? " left join (select heir_row from %s) replaced on heir_row = sl_bad + 0 where heir_row is null"
                    .formatted(Asides.replacedRows(delta.load()))
                : "");
  }

  List<Column> columns() {
    Conversions conversions = delta.load().dialect().conversions();
    SqlType timestamp = new SqlType(SqlType.Kind.TIMESTAMP, "timestamp", 0, 6, false);
    return allValues("").keySet().stream()
        .map(
            name ->
                new Column(
                    name,
                    NUMBERS.contains(name)
                        ? conversions.bigint()
                        : name.endsWith("_at") ? timestamp : conversions.text()))
        .toList();
  }

  /** The SQL, by column, of what a row brings to the stack. */
  Map<String, String> values() {
    PlannedStep load = delta.load();
    Map<String, String> values = new LinkedHashMap<>();
    values.put("arrival", "sl_arrival");
    values.put("batch", Long.toString(extract.batch()));
    values.put("state", "sl_state");
    values.put("file_path", "sl_file");
    values.put("file_line", "sl_line");
    values.put("row_values", load.plan().input().json(load.dialect()));
    values.put("arrived_values", "sl_arrived");
    values.put("fixed_at", "sl_fixed_at");
    values.put("fingerprint", StagedRows.fingerprint(load));
    values.put("spellings", "sl_spellings");
    values.put("malformed", "sl_malformed");
    values.put("reasons", "sl_why");
    values.put("checks", "sl_checks");
    values.put("row_key", "sl_key");
    values.put(
        "source_key",
        load.plan().keys().isEmpty() && !load.step().clearTarget()
            ? load.texts().none()
            : load.plan().keys().sourceKey());
    values.put("line_key", "sl_line_key");
    if (load.plan().transform().takesBadRows()) {
      asAtItsNode(values, load.syntax());
    }
    load.unit().ifPresent(unit -> values.put("unit_key", Unit.COLUMN));
    return values;
  }

  /** A row that a flow's node has rejected is stored as that node had it. */
  private static void asAtItsNode(Map<String, String> values, Syntax syntax) {
    String text = "sl_malformed";
    values.put("node", BadRow.NODE.from(text, syntax));
    values.put(
        "row_values",
        "coalesce(%s, %s)".formatted(BadRow.VALUES.from(text, syntax), values.get("row_values")));
    values.put("spellings", BadRow.SPELLINGS.from(text, syntax));
    values.put("malformed", BadRow.MALFORMED.from(text, syntax));
  }

  private Map<String, String> allValues(String now) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("id", "sl_arrival");
    values.put("run_id", delta.load().runId());
    values.put("last_run_id", delta.load().runId());
    values.put("revision", "1");
    values.put("stored_at", now);
    values.put("changed_at", now);
    values.putAll(values());
    return values;
  }

  private String from() {
    return """
        (select sl_row as sl_bad, %d + row_number() over (order by sl_row) as sl_arrival, %s from %s where %s) bad
        join %s staged on sl_row = sl_bad
        left join (select id as sl_fix, arrived_values as sl_arrived, fixed_at as sl_fixed_at from %s where %s) fix on sl_fix = sl_fix_id"""
        .formatted(
            lastId,
            verdictColumns(delta.load(), state, reasons),
            delta.table(),
            condition,
            StagedRows.inOrder(delta.load()),
            stack,
            extract.fixed() > 0 || delta.load().plan().transform().takesBadRows()
                ? "fixed_at is not null"
                : Sql.FALSE);
  }
}
