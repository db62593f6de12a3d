package io.sluice.core.target;

import io.sluice.core.check.Judgement;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/** Leaves the {@linkplain StandIns stand-in} for a dry run's target, if a later step reads it. */
public record StandInWrite(PlannedStep load, Judgement judgement) {

  public void leaveFor(Session session, Mapping mapping) {
    List<LoadStep> steps = mapping.loadSteps();
    int position = steps.indexOf(load.step());
    if (steps.stream().skip(position + 1L).anyMatch(later -> reads(session, mapping, later))) {
      TableName name =
          StandIns.leftBy(load.database(), load.run(), position, load.plan().target().name());
      TargetStrategy.of(load)
          .statements(judgement.delta(load))
          .standIn(
              session, judgement, new WorkTable(name, load.dialect(), Workspace.Durability.LOGGED));
    }
  }

  private boolean reads(Session session, Mapping mapping, LoadStep later) {
    List<String> named = new ArrayList<>(List.of(later.target()));
    later.lookups().values().forEach(lookup -> named.add(lookup.table()));
    later.checks().stream()
        .filter(DeclaredCheck.References.class::isInstance)
        .forEach(check -> named.add(((DeclaredCheck.References) check).table()));
    mapping.nodesOf(later).forEach(node -> named.addAll(node.operation().looksUp()));
    later.source().tableName().ifPresent(named::add);
    TableName target = load.plan().target().name();
    return named.stream()
        .flatMap(name -> Drafts.find(session, load.run(), name).stream())
        .anyMatch(
            table ->
                table.name().equals(target)
                    || table.foreignKeys().stream().anyMatch(key -> key.parent().equals(target)));
  }
}
