package io.sluice.core.target.append;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.Pass;
import io.sluice.core.target.Statements;
import io.sluice.core.target.TargetRowsSql;
import io.sluice.core.target.TargetTables;
import io.sluice.core.target.WriteRefusedException;
import java.util.List;
import java.util.Map;

/** Empties the target or its slice under {@code clear_target}, and inserts the valid rows. */
record Inserts(PlannedStep load, JudgedRows delta) implements Statements {
  /** Fewer rows are sorted sooner than the database says whether they need it. */
  private static final long WORTH_ASKING = 10_000;

  @Override
  public List<List<Verdict>> passes() {
    return List.of(List.of(Verdict.INSERT));
  }

  @Override
  public long before(Session session, Judgement judgement) {
    TableShape target = load.plan().target();
    return load.clears()
        ? WriteRefusedException.blamingNoRow(
            "clear_target cannot delete from %s, so nothing was deleted".formatted(target.name()),
            () ->
                load.cleared().equals(Sql.TRUE)
                    ? new TargetTables(session, load).clear(target)
                    : new TargetTables(session, load).deleteWhere(target, load.cleared()))
        : 0;
  }

  @Override
  public long write(Session session, Pass pass) {
    return rows()
        .write(session, pass, pass.rows() >= WORTH_ASKING && rows().arrivesInOrder(session));
  }

  @Override
  public void standIn(Session session, Judgement judgement, WorkTable table) {
    List<String> columns =
        load.quoted(load.plan().target().columns().stream().map(TableColumn::name).toList());
    table.fill(
        session,
        "select %s from %s %s where %s\nunion all\n%s"
            .formatted(
                Sql.list(columns),
                load.target(),
                load.checks().layers().alias(),
                Sql.not(load.cleared()),
                rows().allInserted(delta)));
  }

  @Override
  public Map<String, String> explain() {
    return rows().explain(List.of(Verdict.INSERT));
  }

  private TargetRowsSql rows() {
    return new TargetRowsSql(load, this::source);
  }

  /** Most rows are in no delta, and come straight from the mapped ones. */
  String source(Pass pass) {
    if (delta.whole()) {
      return "%s d where %s".formatted(delta.table(), pass.holds(delta));
    }
    String unwanted =
        "select sl_row as sl_other from %s where %s"
            .formatted(
                delta.table(),
                Sql.and(
                    Sql.not(Verdict.isAny(Verdict.INSERT)),
                    pass.range().holds(SystemColumn.SEQ.sql())));
    return "%s and %s"
        .formatted(
            load.syntax().otherRows(new MappedRows(load).relation(), unwanted),
            pass.range().holds(SystemColumn.ROW.sql()));
  }
}
