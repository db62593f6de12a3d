package io.sluice.core.target.upsert;

import io.sluice.core.Digests;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Missing;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.Workspace;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.run.RunMappings;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The deletes that children block, where a later step of the run may remove those. A missing row is
 * left in the target for now. A row of {@code delete_when} is rejected as ever, and resolved if its
 * delete succeeds.
 */
final class BlockedDeletes {
  private final Session session;
  private final PlannedStep load;

  /** What is kept until the run's last step has ended. */
  record Waiting(LoadPlan plan) {}

  BlockedDeletes(Session session, PlannedStep load) {
    this.session = session;
    this.load = load;
  }

  static StepState.Part<Waiting> part(LoadStep step) {
    return new StepState.Part<>("deletes " + Digests.shortHash(step.name(), 16), Waiting.class);
  }

  /**
   * The keys, as values and as {@code sl_key}, with {@code sl_missing}: 1 for a missing row, 0 for
   * a rejected one. It outlasts the step's staging.
   */
  WorkTable keys() {
    return new WorkTable(
        Scratch.ofRun(load.run().runId())
            .within("deletes " + load.step().name())
            .table(load.database(), "blocked"),
        load.dialect(),
        Workspace.Durability.LOGGED);
  }

  /** Whether a later step may change the children, and none loads the same table. */
  boolean mayWait() {
    if (!(load.deletesMissing() && load.plan().softDelete() == null)
        && load.step().deleteWhen() == null) {
      return false;
    }
    List<TableName> children = blocking().map(TableShape.ForeignKey::child).toList();
    if (children.isEmpty()) {
      return false;
    }
    List<Step> later =
        RunMappings.of(load.run()).steps().stream()
            .dropWhile(step -> !step.name().equals(load.step().name()))
            .skip(1)
            .toList();
    List<TableName> changed =
        later.stream()
            .flatMap(
                step ->
                    step instanceof LoadStep other
                            && other.file() == null
                            && (other.clearTarget() || other.strategy().matchesByKey())
                        ? load
                            .dialect()
                            .catalog()
                            .find(session, other.target())
                            .map(TableShape::name)
                            .stream()
                        : Stream.empty())
            .toList();
    return !changed.contains(load.plan().target().name())
        && (changed.stream().anyMatch(children::contains)
            || later.stream().anyMatch(SqlStep.class::isInstance));
  }

  /**
   * Takes the blocked rows out of the missing ones. In a table that refers to itself, the others
   * wait with them.
   */
  void setAside(boolean anyMissing) {
    String columns = Sql.list(load.keys().values());
    if (!anyMissing) {
      keys()
          .fill(
              session,
              "select %s, %s as sl_key, 1 as sl_missing from %s m where false"
                  .formatted(columns, load.keys().rowKey(), new MappedRows(load).relation()));
      return;
    }
    WorkTable missing = Missing.table(load);
    String waits =
        load.plan().target().referencedBy().stream()
                .anyMatch(TableShape.ForeignKey::referencesItself)
            ? Boolean.toString(session.exists(missing + " m where " + isBlocked()))
            : isBlocked();
    keys()
        .fill(
            session,
            "select %s, sl_key, 1 as sl_missing from %s m where sl_key is not null and %s"
                .formatted(columns, missing, waits));
    session.execute(
        "delete from %s where sl_key in (select sl_key from %s)".formatted(missing, keys()));
  }

  /** Comes with the step's last commit. */
  void await(JudgedRows delta) {
    // A step that an older release has checked lacks the table.
    if (!load.dialect()
        .workspace()
        .tablesStartingWith(session, keys().name().name())
        .contains(keys().name())) {
      return;
    }
    if (load.step().deleteWhen() != null && load.unit().isEmpty()) {
      session.execute(
          "insert into %s select %s, sl_key, 0 from %s where sl_delete and sl_faults = %s and %s"
              .formatted(
                  keys(),
                  Sql.list(load.keys().values()),
                  delta.table(),
                  load.syntax().text(load.checks().refused().mark()),
                  Verdict.isAny(Verdict.REJECTED)));
    }
    if (session.exists(keys().toString())) {
      new StepState(load.run().runId(), 0)
          .put(session, part(load.step()), new Waiting(load.plan()));
    }
  }

  /** That another table refers to the target's row with the key of a row {@code m}. */
  String isBlocked() {
    return Sql.or(
        blocking()
            .map(
                reference ->
                    "exists (select 1 from %s)".formatted(new Removals(load).children(reference)))
            .toList());
  }

  private Stream<TableShape.ForeignKey> blocking() {
    return new Removals(load).blocking().stream();
  }
}
