package io.sluice.core.input.supply;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.Backfill;
import io.sluice.core.position.MarkColumn;
import io.sluice.core.position.Window;
import io.sluice.core.position.WindowOpening;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import io.sluice.spi.yaml.Origin;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table or query in the target's database. One statement stages it, so it is one snapshot. */
record LocalSupply(LoadStep step, RunDefinition run) implements Supply {

  @Override
  public SourceShape shape(Session session, TableShape target) {
    Optional<String> table = step.source().tableName();
    if (table.isPresent()) {
      List<TableColumn> columns = met(session, table.get()).columns();
      return SourceShape.of(
          SourceShape.Kind.SAME_DATABASE,
          columns.stream().map(column -> new Column(column.name(), column.type())).toList());
    }
    String query = query(session);
    List<Column> columns =
        Planner.at(
            origin(),
            "query",
            () ->
                session
                    .dialect()
                    .catalog()
                    .describe(session, "select * from " + query + " sl_source"));
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw origin()
            .invalid(
                "query: two columns are named '%s'. Give one another name with AS."
                    .formatted(column.name()));
      }
    }
    return SourceShape.of(SourceShape.Kind.SAME_DATABASE, columns);
  }

  @Override
  public Optional<TableShape> table(Session session, String written) {
    return session.dialect().catalog().find(session, written);
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    Optional<Window> window = WindowOpening.open(execution, load, load.database()::read);
    return execution.commit(session -> stage(session, load, window));
  }

  private long stage(Session session, PlannedStep load, Optional<Window> window) {
    List<String> values = load.plan().input().names().stream().map(load.syntax()::quote).toList();
    Rows rows = rows(session, load, window);
    UnaryOperator<String> query = number -> StagedRows.select(load, number, values, rows.from());
    WorkTable staged = StagedRows.table(load);
    return rows.allOf() == null
        ? staged.fillUnanalyzed(session, query.apply(load.syntax().arrivalNumber()))
        : staged.copy(session, rows.allOf(), query);
  }

  /** What follows {@code from}, and the table whose rows those are, if they are all of one. */
  private record Rows(String from, @Nullable TableName allOf) {}

  private Rows rows(Session session, PlannedStep load, Optional<Window> window) {
    String within =
        Backfill.of(load)
            .map(
                range ->
                    range.condition(
                        load.syntax().quote(range.column().name()),
                        range.readsBelow(load.database()::read)))
            .or(() -> window.map(Window::from).map(from -> within(load, from)))
            .orElse(Sql.TRUE);
    Optional<String> table = step.source().tableName();
    if (table.isEmpty()) {
      return new Rows("%s sl_source where %s".formatted(query(session), within), null);
    }
    TableName name = met(session, table.get()).name();
    TableName rows = StandIns.rowsOf(session, load.run(), name);
    return window
        .filter(unused -> rows.equals(name))
        .map(Window::query)
        .map(query -> new Rows("(" + query + ") sl_source", null))
        .orElse(
            new Rows(
                "%s sl_source where %s".formatted(load.syntax().table(rows), within),
                within.equals(Sql.TRUE) ? rows : null));
  }

  private static String within(PlannedStep load, String from) {
    MarkColumn column = MarkColumn.of(load).orElseThrow();
    String value = load.syntax().quote(column.name());
    return Sql.or(value + " >= " + column.literal(from), value + " is null");
  }

  @Override
  public Optional<Division> division() {
    if (step.partitions() != null) {
      throw step.origin()
          .at("partitions")
          .invalid(
              "partitions: the source is in the target's database, where one statement stages it and no worker reads a row. Remove 'partitions'.");
    }
    return Optional.empty();
  }

  @Override
  public boolean copiesWithinDatabase() {
    return true;
  }

  @Override
  public String description() {
    return step.source().tableName().map(table -> "table " + table).orElse("query");
  }

  private String query(Session session) {
    return "("
        + Planner.at(
            origin(),
            "query",
            () -> run.parameters().nested(session, step.source().querySql().orElseThrow()))
        + ")";
  }

  private TableShape met(Session session, String table) {
    return Drafts.find(session, run, table)
        .orElseGet(() -> Planner.table(session, table, origin()));
  }

  private Origin origin() {
    return step.origin().at("source", step.source().tableName().isPresent() ? "table" : "query");
  }
}
