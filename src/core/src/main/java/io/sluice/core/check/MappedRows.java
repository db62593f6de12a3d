package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Awaited;
import io.sluice.core.plan.Layers;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Unit;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The integration table: every input row in the target's columns and types, with the faults found
 * on the way. Where that way is trivial it is a view of the staged rows, and costs no copy.
 */
public record MappedRows(PlannedStep load) {

  /** The rows, once they have been {@linkplain #store stored}. */
  public String relation() {
    return load.transform().trivial()
        ? "(" + query(new Refusals(load, Set.of()), Range.ALL) + ")"
        : table().toString();
  }

  /** Evaluates every expression and lookup, once. */
  public void store(Session session, Refusals refusals) {
    if (!load.transform().trivial()) {
      table().fill(session, query(refusals, Range.ALL));
    }
    Kin kin = new Kin(load);
    for (long rounds = kin.pair(session, relation()); rounds > 0; rounds--) {
      kin.lend(session, relation());
      table().fill(session, select(transformed(refusals, Range.ALL, /* isLent= */ true)));
    }
  }

  /** Whether any of them awaits a row that is not written yet. */
  boolean anyAwaits(Session session) {
    List<String> awaits = load.transform().awaited().stream().map(Awaited::awaits).toList();
    return !awaits.isEmpty() && session.exists(relation() + " m where " + Sql.or(awaits));
  }

  /** Makes ranges of rows quick to read. */
  public void index(Session session) {
    StagedRows.ordered(load).index(session, SystemColumn.ROW.sql());
    if (!load.transform().trivial()) {
      table().index(session, SystemColumn.ROW.sql());
    }
  }

  public String query(Refusals refusals, Range range) {
    return select(transformed(refusals, range));
  }

  private String select(String transformed) {
    List<String> columns =
        new ArrayList<>(
            List.of(
                SystemColumn.ROW.sql(),
                SystemColumn.RANK.sql(),
                SystemColumn.ERROR_ID.sql(),
                SystemColumn.FILTERED.sql(),
                SystemColumn.DELETE.sql(),
                SystemColumn.FAULTS.sql(),
                SystemColumn.REASONS.sql()));
    columns.add(load.keys().lineKey() + " as " + SystemColumn.LINE_KEY);
    load.unit().ifPresent(unit -> columns.add(unit.key() + " as " + Unit.COLUMN));
    columns.addAll(load.transform().carried());
    load.transform().filled().forEach(filled -> columns.add(filled.selected()));
    if (load.transform().omits()) {
      columns.add(MappedColumn.OMITTED);
    }
    return "select %s\nfrom %s transformed".formatted(Sql.list(columns), transformed);
  }

  /** The staged rows with all that the transform adds. */
  String transformed(Refusals refusals, Range range) {
    return transformed(refusals, range, /* isLent= */ false);
  }

  private String transformed(Refusals refusals, Range range, boolean isLent) {
    Layers layers = load.transform().layers();
    String staged =
        refusals.attach(
            new Kin(load).attach(StagedRows.ranked(load, range), isLent),
            layers.risks().stream().map(Layers.Risk::rule).toList());
    return "(" + layers.over(staged, load.syntax()) + ")";
  }

  /** Where they are stored, unless the transform is trivial. */
  public WorkTable table() {
    return load.table("mapped");
  }
}
