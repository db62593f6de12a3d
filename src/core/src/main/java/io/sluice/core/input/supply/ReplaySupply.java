package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.Optional;
import java.util.Set;

/** No new rows at all. It has the source's columns, and those that the open rows arrived with. */
final class ReplaySupply implements Supply {
  private final Database database;
  private final String mapping;
  private final LoadStep step;
  private final Supply named;

  ReplaySupply(Database database, String mapping, LoadStep step, Supply named) {
    this.database = database;
    this.mapping = mapping;
    this.step = step;
    this.named = named;
  }

  @Override
  public Optional<Nothing> prepare(Execution unused) {
    boolean anyOpen =
        step.strategy().hasErrorStack()
            && database.read(
                session -> stack(session).filter(stack -> stack.hasOpenRows(session)).isPresent());
    return anyOpen ? Optional.empty() : Optional.of(new Nothing(Status.SUCCESS, null));
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    Optional<SourceShape> remembered =
        stack(session)
            .map(stack -> KnownColumns.read(session, stack))
            .filter(known -> !known.columns().isEmpty());
    if (remembered.isEmpty()) {
      return named.shape(session, target);
    }
    SourceShape shape =
        current(target)
            .map(now -> KnownColumns.merge(now, remembered.get()))
            .orElse(remembered.get());
    // Whatever the mapping names as its semantic key was accepted when the rows were stored.
    return new SourceShape(
        shape.kind(), shape.columns(), Set.of(), (column, derived) -> step.source().isFlow());
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    execution.write(session -> StagedRows.table(load).create(session, StagedRows.columns(load)));
    return 0;
  }

  @Override
  public String description() {
    return "open rows";
  }

  private Optional<SourceShape> current(TableShape target) {
    try {
      return Optional.of(database.read(session -> named.shape(session, target)));
    } catch (SluiceException e) {
      // A replay reads no source, so it must not need one.
      return Optional.empty();
    }
  }

  private Optional<ErrorStack> stack(Session session) {
    return WorkSchema.exists(session)
        ? ErrorStack.find(session, mapping, step.name())
        : Optional.empty();
  }
}
