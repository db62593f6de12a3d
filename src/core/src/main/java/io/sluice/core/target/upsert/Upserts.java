package io.sluice.core.target.upsert;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Missing;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.SoftDelete;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.Pass;
import io.sluice.core.target.Statements;
import io.sluice.core.target.TargetRowsSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Deletes, updates and inserts the rows that change the target, in that order. */
record Upserts(PlannedStep load, JudgedRows delta) implements Statements {
  @Override
  public List<List<Verdict>> passes() {
    return List.of(List.of(Verdict.DELETE), List.of(Verdict.UPDATE), List.of(Verdict.INSERT));
  }

  @Override
  public void requireWritable(Session session, Judgement judgement) {
    if (judgement.missing() > 0 && load.plan().softDelete() == null) {
      new Removals(load).requireUnreferenced(session);
    }
  }

  @Override
  public long before(Session session, Judgement judgement) {
    return judgement.missing() == 0 ? 0 : new Removals(load).remove(session, JudgedRows.EARLY);
  }

  @Override
  public long write(Session session, Pass pass) {
    long written = rows().write(session, pass, /* inOrder= */ false);
    if (pass.verdict() == Verdict.UPDATE) {
      new Removals(load)
          .unmark(
              session,
              "%s where %s and %s"
                  .formatted(delta.table(), pass.holds(delta), KeyMatch.COMES_BACK));
    }
    return written;
  }

  @Override
  public long after(Session session, Judgement judgement) {
    BlockedDeletes blocked = new BlockedDeletes(session, load);
    if (blocked.mayWait()) {
      blocked.await(delta);
    }
    return judgement.missing() == 0 ? 0 : new Removals(load).remove(session, JudgedRows.LATE);
  }

  @Override
  public void standIn(Session session, Judgement judgement, WorkTable table) {
    table.fill(session, kept(judgement) + "\nunion all\n" + rows().allInserted(delta));
  }

  @Override
  public Map<String, String> explain() {
    return rows()
        .explain(
            passes().stream()
                .flatMap(List::stream)
                .filter(verdict -> verdict != Verdict.DELETE || load.step().deleteWhen() != null)
                .toList());
  }

  private TargetRowsSql rows() {
    return new TargetRowsSql(load, this::source);
  }

  private String source(Pass pass) {
    Keys keys = load.keys();
    if (pass.verdict() != Verdict.INSERT) {
      return delta.table() + " where " + pass.holds(delta);
    }
    if (keys.unique()) {
      return "%s d where %s".formatted(delta.table(), pass.holds(delta));
    }
    // Without a unique key in the target, only the row count can tell that another writer was
    // first.
    List<String> present = Sql.numbered("sl_present", keys.names().size());
    return "%s d left join (select %s from %s) t on %s where %s"
        .formatted(
            delta.table(),
            Sql.list(Sql.named(load.quoted(keys.names()), present)),
            load.target(),
            Sql.equal(present, Sql.of("d", keys.values())),
            Sql.and(pass.holds(delta), present.get(0) + " is null"));
  }

  /** The target's rows that stay, with their updates. */
  private String kept(Judgement judgement) {
    Keys keys = load.keys();
    List<String> key = Sql.of("t", load.quoted(keys.names()));
    String missing =
        judgement.missing() == 0
            ? Sql.FALSE
            : "exists (select 1 from %s m where %s)"
                .formatted(Missing.table(load), Sql.equal(Sql.of("m", keys.values()), key));
    SoftDelete soft = load.plan().softDelete();
    List<String> columns = new ArrayList<>();
    for (TableColumn column : load.plan().target().columns()) {
      String old = "t." + load.syntax().quote(column.name());
      String value =
          load.transform()
              .find(column.name())
              .filter(filled -> load.plan().updated().contains(filled.name()))
              .map(
                  filled ->
                      "case when %s then %s else d.%s end"
                          .formatted(
                              Sql.or("d." + SystemColumn.ROW + " is null", filled.isOmitted()),
                              old,
                              filled.value()))
              .orElse(old);
      if (soft != null && soft.marks().containsKey(column.name())) {
        value =
            "case when %s then %s when d.%s then %s else %s end"
                .formatted(
                    missing,
                    soft.marks().get(column.name()),
                    KeyMatch.COMES_BACK,
                    soft.defaults().getOrDefault(column.name(), value),
                    value);
      }
      columns.add(value + " as " + load.syntax().quote(column.name()));
    }

    return "select %s from %s t left join (select * from %s where %s) d on %s where %s"
        .formatted(
            Sql.list(columns),
            load.target(),
            delta.table(),
            Verdict.isAny(Verdict.UPDATE, Verdict.DELETE),
            Sql.equal(Sql.of("d", keys.values()), key),
            Sql.not(
                Sql.or(
                    "d." + SystemColumn.ACTION + " = " + Verdict.DELETE.sql(),
                    soft == null ? missing : Sql.FALSE)));
  }
}
