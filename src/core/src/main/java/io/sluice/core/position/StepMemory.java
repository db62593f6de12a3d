package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.mapping.FormerNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that the work schema keeps under a step's name, but for the audit trail. */
record StepMemory(Session session, String mapping, String step) {

  /** The tables with the columns {@code mapping} and {@code step_name} that follow a step. */
  static final List<String> TABLES =
      List.of(
          "error_stacks",
          "error_edits",
          "positions",
          "watermark_rows",
          "loaded_files",
          "file_moves",
          "inbox",
          "kept_sets",
          "step_targets");

  private static final String THIS_STEP = " where mapping = ? and step_name = ?";

  /** The steps that have been staged under a mapping's name. */
  static List<StepMemory> all(Session session, String mapping) {
    return ErrorStack.all(session, mapping).stream()
        .map(stack -> new StepMemory(session, mapping, stack.step()))
        .toList();
  }

  boolean exists() {
    return has("error_stacks");
  }

  /** What would be lost with it, in words; empty if nothing. */
  Optional<String> atStake() {
    List<String> parts = new ArrayList<>();
    if (session.exists(work("positions") + THIS_STEP + " and kind = 'watermark'", mapping, step)) {
      parts.add("a watermark");
    }
    if (session.exists(
        work("positions") + THIS_STEP + " and kind = 'source' and mark is not null",
        mapping,
        step)) {
      parts.add("a position in its source");
    }
    if (has("loaded_files")) {
      parts.add("files loaded once");
    }
    if (session.exists(work("file_moves") + THIS_STEP + " and state <> 'PLANNED'", mapping, step)) {
      parts.add("files that are yet to be moved");
    }
    if (session.exists(work("inbox") + THIS_STEP + " and body is not null", mapping, step)) {
      parts.add("messages in its inbox");
    }
    if (hasOpenRows()) {
      parts.add("open error rows");
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", parts));
  }

  /** As written. Work schema version 1 has it only in the mapping of the step's last run. */
  Optional<String> target() {
    return recordedTarget()
        .or(
            () ->
                new StepHistory(session, mapping, step)
                    .last()
                    .map(visit -> RunDefinition.read(session, visit.runId()).mappingText())
                    .flatMap(text -> FormerNames.targetIn(text, step)));
  }

  void recordTarget(String target) {
    session.dialect().locks().lock(session, "step target " + mapping + " " + step);
    if (session.execute(
            "update " + work("step_targets") + " set target = ?" + THIS_STEP, target, mapping, step)
        == 0) {
      session.execute(
          "insert into %s (mapping, step_name, target) values (?, ?, ?)"
              .formatted(work("step_targets")),
          mapping,
          step,
          target);
    }
  }

  /** Moves it all to another name, in the place of whatever that has. */
  void moveTo(StepMemory heir) {
    target().ifPresent(this::recordTarget);
    ErrorStack.find(session, mapping, heir.step)
        .ifPresent(stack -> session.execute("delete from " + stack.sql(session)));
    String keptRuns = " and run_id in (select run_id from " + work("kept_sets") + THIS_STEP + ")";
    session.execute(
        "delete from " + work("kept_rows") + " where step_name = ?" + keptRuns,
        heir.step,
        mapping,
        heir.step);
    session.execute(
        "update " + work("kept_rows") + " set step_name = ? where step_name = ?" + keptRuns,
        heir.step,
        step,
        mapping,
        step);
    for (String table : TABLES) {
      session.execute("delete from " + work(table) + THIS_STEP, mapping, heir.step);
      session.execute(
          "update " + work(table) + " set step_name = ?" + THIS_STEP, heir.step, mapping, step);
    }
    ErrorStack.find(session, mapping, heir.step).ifPresent(stack -> stack.changed(session));
  }

  private boolean hasOpenRows() {
    return ErrorStack.find(session, mapping, step)
        .filter(stack -> stack.hasOpenRows(session))
        .isPresent();
  }

  private Optional<String> recordedTarget() {
    return session.first(
        "select target from " + work("step_targets") + THIS_STEP,
        row -> row.getString(1),
        mapping,
        step);
  }

  private boolean has(String table) {
    return session.exists(work(table) + THIS_STEP, mapping, step);
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
