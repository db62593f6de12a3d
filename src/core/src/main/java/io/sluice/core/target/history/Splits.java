package io.sluice.core.target.history;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.Map;
import java.util.Optional;

/**
 * The versions that late changes have cut short in one execution of a step. What looked such a
 * version up for a time in the part that it lost now points at the wrong one.
 */
public final class Splits {
  private final VersionTable table;

  Splits(VersionTable table) {
    this.table = table;
  }

  /**
   * The query for them, if the step has any. It has the target's key, surrogate key and {@code
   * from} under their own names, and the lost part as {@code sl_lost_from} and {@code sl_lost_to},
   * which is null at an open end. It holds from the step's writes until its staging is dropped.
   */
  public static Optional<String> of(Session session, PlannedStep load) {
    TableName name = rows(load).name();
    boolean any =
        load.dialect().workspace().tablesStartingWith(session, name.name()).contains(name)
            && session.exists(rows(load).toString());
    return any ? Optional.of("select * from " + rows(load)) : Optional.empty();
  }

  /** Keeps those of earlier chunks, when the rows are checked again. */
  void create(Session session, Timeline timeline) {
    if (of(session, table.load()).isEmpty()) {
      rows(table.load()).fillUnanalyzed(session, query(timeline));
    }
  }

  void add(Session session, Timeline timeline) {
    session.execute("insert into %s %s".formatted(rows(table.load()), query(timeline)));
  }

  void report(Session session) {
    PlannedStep load = table.load();
    of(session, load)
        .ifPresent(
            splits ->
                new StepLog(load.run().runId(), load.run().mapping(), load.step().name())
                    .note(
                        session,
                        Note.count(
                            "split versions",
                            "Late changes split %s of %s. Rows that looked one up before may now point at the wrong part."
                                .formatted(
                                    Plurals.count(
                                        session.number(
                                            "select count(*) from (%s) s".formatted(splits)),
                                        "version"),
                                    table.shape().name()))));
  }

  private String query(Timeline timeline) {
    Map<String, String> columns = VersionWrites.identity(table, "v");
    columns.put(table.time().name(), "i.sl_at");
    return "select %s, i.sl_end as sl_lost_from, v.sl_to as sl_lost_to from %s and (v.sl_to is not null or i.sl_last_known > i.sl_end)"
        .formatted(
            VersionWrites.selected(table, columns),
            LateChanges.continued(timeline, LateChanges.IS_SHORTER));
  }

  private static WorkTable rows(PlannedStep load) {
    return load.table("splits");
  }
}
