package io.sluice.core.input.supply;

import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.jdbc.ForeignDatabase;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.Backfill;
import io.sluice.core.position.MarkColumn;
import io.sluice.core.position.Window;
import io.sluice.core.position.WindowOpening;
import io.sluice.core.rows.staged.TextStaging;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table or query in another database. */
record ForeignSupply(ForeignDatabase database, LoadStep step, Parameters parameters)
    implements Supply {

  @Override
  public SourceShape shape(Session session, TableShape target) {
    return SourceShape.of(
        SourceShape.Kind.OTHER_DATABASE,
        Planner.at(step.origin().at("source"), "source", () -> source(null).columns()));
  }

  @Override
  public Optional<TableShape> table(Session session, String written) {
    return database.table(written);
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    Optional<Window> window = WindowOpening.open(execution, load, database::ask);
    TextSource source =
        window
            .map(Window::query)
            .map(query -> database.source(query, Map.of(), null))
            .orElseGet(() -> source(bounds(load, window).orElse(null)));
    return new TextStaging(execution, load, source).stage();
  }

  @Override
  public Optional<Division> division() {
    return Optional.ofNullable(step.partitions())
        .map(partitions -> new KeyDivision(this, partitions));
  }

  Optional<Bounds> bounds(PlannedStep load, Optional<Window> window) {
    return Backfill.of(load)
        .map(
            range ->
                new Bounds(range.column().name(), range.since(), range.readsBelow(database::ask)))
        .or(
            () ->
                window
                    .map(Window::from)
                    .map(from -> new Bounds(MarkColumn.of(load).orElseThrow().name(), from, null)));
  }

  @Override
  public String description() {
    return step.source().tableName().map(table -> "table " + table).orElse("query")
        + " in "
        + step.source().connection();
  }

  String query() {
    return step.source()
        .querySql()
        .orElseGet(() -> database.tableQuery(step.source().tableName().orElseThrow()));
  }

  private TextSource source(@Nullable Bounds bound) {
    return database.source(query(), parameters.values(), bound);
  }
}
