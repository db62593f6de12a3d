package io.sluice.core.target;

import io.sluice.core.check.Judgement;
import io.sluice.core.check.MissingRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.flow.FlowPlan;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Leaves the {@linkplain StandIns stand-in} for a dry run's target, if a later step reads it. */
public record StandInWrite(PlannedStep load, Judgement judgement) {

  public void leaveFor(Session session, Mapping mapping) {
    List<LoadStep> steps = mapping.loadSteps();
    int position = steps.indexOf(load.step());
    if (steps.stream().skip(position + 1L).anyMatch(later -> reads(session, mapping, later))) {
      TableName name =
          StandIns.leftBy(load.database(), load.run(), position, load.plan().target().name());
      new WorkTable(name, load.dialect(), Workspace.Durability.LOGGED)
          .fill(session, kept() + "\nunion all\n" + inserted());
    }
  }

  private boolean reads(Session session, Mapping mapping, LoadStep written) {
    LoadStep later =
        session
            .dialect()
            .catalog()
            .find(session, written.target())
            .filter(target -> written.source() instanceof Source.Flow)
            .map(target -> new FlowPlan(session, mapping).completed(written, target))
            .orElse(written);
    List<String> named = new ArrayList<>(List.of(later.target()));
    later.lookups().values().forEach(lookup -> named.add(lookup.table()));
    later.checks().stream()
        .filter(DeclaredCheck.References.class::isInstance)
        .forEach(check -> named.add(((DeclaredCheck.References) check).table()));
    if (later.source() instanceof Source.Table source) {
      named.add(source.table());
    }
    TableName target = load.plan().target().name();
    return named.stream()
        .flatMap(name -> session.dialect().catalog().find(session, name).stream())
        .anyMatch(
            table ->
                table.name().equals(target)
                    || table.foreignKeys().stream().anyMatch(key -> key.parent().equals(target)));
  }

  /** The target's rows that stay, with their updates. */
  private String kept() {
    LoadPlan plan = load.plan();
    Keys keys = plan.keys();
    List<String> key = Sql.of("t", keys.names().stream().map(load.syntax()::quote).toList());
    List<String> columns = new ArrayList<>();
    for (TableColumn column : plan.target().columns()) {
      String old = "t." + load.syntax().quote(column.name());
      String value =
          plan.transform()
              .find(column.name())
              .filter(filled -> load.incremental() && plan.updated().contains(filled.name()))
              .map(
                  filled ->
                      "case when %s then %s else d.%s end"
                          .formatted(
                              Sql.or("d.sl_row is null", filled.isOmitted()), old, filled.value()))
              .orElse(old);
      columns.add(value + " as " + load.syntax().quote(column.name()));
    }
    if (!load.incremental()) {
      return "select %s from %s t where %s"
          .formatted(Sql.list(columns), load.target(), load.clears() ? Sql.FALSE : Sql.TRUE);
    }
    String missing =
        judgement.missing() == 0
            ? Sql.FALSE
            : "exists (select 1 from %s m where %s)"
                .formatted(
                    new MissingRows(load).table(), Sql.equal(Sql.of("m", keys.values()), key));
    return "select %s from %s t left join (select * from %s where %s) d on %s where %s"
        .formatted(
            Sql.list(columns),
            load.target(),
            judgement.delta(load).table(),
            Verdict.isAny(Verdict.UPDATE, Verdict.DELETE),
            Sql.equal(Sql.of("d", keys.values()), key),
            Sql.not(Sql.or("d.sl_action = " + Verdict.DELETE.sql(), missing)));
  }

  private String inserted() {
    TargetRowsSql rows = new TargetRowsSql(judgement.delta(load));
    Map<String, String> values = rows.valuesByColumn(Verdict.INSERT);
    List<String> columns =
        load.plan().target().columns().stream()
            .map(
                column ->
                    values.getOrDefault(
                        column.name(), column.knownDefault(load.dialect().conversions())))
            .toList();
    return "select %s from %s".formatted(Sql.list(columns), rows.allInserted());
  }
}
