package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Tells the new rows among those that a watermark's {@link Window} has let in. Of each fingerprint,
 * as many rows are dropped as earlier runs have read.
 *
 * <p>Its table has a row for each that was staged: {@code sl_row}, {@code sl_hash}, {@code
 * sl_identity}, the watermark's {@code sl_value}, and {@code sl_state}.
 */
public final class Arrivals {
  static final String NEW = "'N'";

  /** Met again, and loaded before. */
  static final String LOADED = "'L'";

  /** Met again, and rejected or filtered before. */
  static final String SET_ASIDE = "'S'";

  /** Below the rows that are remembered, and so taken as loaded. */
  static final String BELOW = "'B'";

  /** Loaded before, but it or a row with its identity has changed in the source since. */
  static final String CHANGED = "'C'";

  /** Met again, and loaded again, because an older row with its key has come late. */
  static final String AGAIN = "'A'";

  private final PlannedStep load;
  private final MarkColumn column;
  private final Window window;
  private final StepLog log;

  private Arrivals(MarkColumn column, Window window, StepLog log) {
    this.load = column.load();
    this.column = column;
    this.window = window;
    this.log = log;
  }

  /** Drops the staged rows that earlier runs have read, and returns their number. */
  public static long dropRepeats(Session session, Execution execution, PlannedStep load) {
    Optional<Backfill> backfill = Backfill.of(load);
    if (backfill.isPresent()) {
      return backfill.get().dropOthers(session, execution.log());
    }
    return MarkColumn.of(load)
        .map(
            column ->
                new Arrivals(column, execution.state().get(session, Window.PART), execution.log())
                    .dropRepeats(session))
        .orElse(0L);
  }

  static WorkTable table(PlannedStep load) {
    return load.table("arrivals");
  }

  /** The table of the rows that a window's position remembers, and the condition for them. */
  static String remembered(PlannedStep load, Window window) {
    return "%s where %s and scope = %d"
        .formatted(
            load.database().work("watermark_rows"), load.isThisStep(), window.claim().scope());
  }

  private long dropRepeats(Session session) {
    column.requireNoSpelledValues(session);
    long repeats = findAndDrop(session);
    if (load.resumes()) {
      table(load).index(session, "sl_row");
    }
    return repeats;
  }

  private long findAndDrop(Session session) {
    Mark mark = window.claim().mark();
    // A kept extract lacks the repeats already.
    if (mark == null || load.run().request().reuse() != null) {
      table(load)
          .fill(
              session, "select hashed.*, %s as sl_state from (%s) hashed".formatted(NEW, hashed()));
      return 0;
    }
    compare(session);
    if (load.strategy().doublesRepeatedRows()) {
      new ChangedRows(column, window, log).find(session, mark);
    } else if (load.lastWins()) {
      findOvertaken(session);
    }
    return session.execute(
        "delete from %s where sl_row in (select sl_row from %s where sl_state not in (%s, %s))"
            .formatted(StagedRows.table(load), table(load), NEW, AGAIN));
  }

  private String hashed() {
    return "select sl_row, substr(%s, 1, 32) as sl_hash, substr(%s, 1, 32) as sl_identity, %s as sl_value from %s staged"
        .formatted(
            load.plan().input().fingerprint(load.dialect()),
            identity(),
            column.staged(),
            StagedRows.asStaged(load));
  }

  /** In an update, rows are found by their key, and those that share one follow each other. */
  private String identity() {
    if (load.strategy().matchesByKey()) {
      return load.lastWins()
          ? load.syntax().hash(load.plan().keys().sourceKey())
          : load.syntax().text("-");
    }
    return identity(load, column.name(), identityColumns(window));
  }

  /** What a staged row of a step that appends is known by, when its other values change. */
  static String identity(PlannedStep load, String markColumn, List<String> identityColumns) {
    Input input = load.plan().input();
    List<String> names = new ArrayList<>(List.of(markColumn));
    names.addAll(identityColumns);
    List<String> parts = new ArrayList<>();
    for (String name : names) {
      Optional<String> found = InputNames.find(input.names(), Function.identity(), name);
      found.ifPresent(
          present -> parts.add(input.arrived(input.names().indexOf(present), load.dialect())));
      parts.add(load.syntax().text("\u001f"));
    }
    return load.syntax().hash(load.syntax().concat(parts));
  }

  static List<String> identityColumns(Window window) {
    return Objects.requireNonNullElse(window.memory().identity(), List.of());
  }

  private void compare(Session session) {
    WorkTable hashed = load.table("hashed");
    hashed.fill(session, hashed());
    // A planner that takes the remembered rows for few would compare each with all that are staged.
    load.dialect().workspace().analyze(session, load.database().workTable("watermark_rows"));
    WorkTable seen = load.table("seen");
    seen.fill(
        session,
        """
        select fingerprint, sum(row_count) as met, sum(case when row_identity is not null then row_count end) as loaded
        from %s and fingerprint in (select sl_hash from %s) group by fingerprint"""
            .formatted(remembered(load, window), hashed));
    String below = window.loadedBelow();
    table(load)
        .fill(
            session,
            """
            select sl_row, sl_hash, sl_identity, sl_value,
              case when sl_nth <= seen.loaded then %s when sl_nth <= seen.met then %s when %s then %s else %s end as sl_state
            from (select h.*, row_number() over (partition by sl_hash order by sl_row) as sl_nth from %s h) numbered
            left join %s seen on seen.fingerprint = sl_hash"""
                .formatted(
                    LOADED,
                    SET_ASIDE,
                    below == null ? Sql.FALSE : "sl_value < " + column.literal(below),
                    BELOW,
                    NEW,
                    hashed,
                    seen));
    hashed.drop(session);
  }

  /** Or the late row would overwrite the newer one, which is loaded already. */
  private void findOvertaken(Session session) {
    restate(
        session,
        load,
        AGAIN,
        """
        (select sl_identity as sl_same, sl_value as sl_late from (
          select a.*, row_number() over (partition by sl_identity order by sl_value) as sl_nth
          from %s a where sl_state = %s and sl_value is not null) late where sl_nth = 1)"""
            .formatted(table(load), NEW),
        "t.sl_identity = s.sl_same and t.sl_value > s.sl_late and t.sl_state in (%s, %s)"
            .formatted(LOADED, BELOW));
  }

  static void restate(
      Session session, PlannedStep load, String state, String relation, String condition) {
    session.execute(
        load.syntax()
            .update(table(load).toString(), Map.of("sl_state", state), relation, condition));
  }
}
