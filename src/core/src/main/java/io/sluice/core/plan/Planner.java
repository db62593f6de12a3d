package io.sluice.core.plan;

import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.flow.Fault;
import io.sluice.core.flow.FlowPlan;
import io.sluice.core.flow.Flows;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a load step against the catalog. It reads no rows. */
public final class Planner {
  private final Planning planning;
  private final LoadStep step;
  private final TableShape target;
  private final @Nullable FlowPlan flow;
  private final List<Fault> faultsOfNodes;
  private final List<Source.File> files;

  /** Checks all that does not depend on the source. A wrong mapping is INVALID. */
  public Planner(Session session, RunDefinition run, LoadStep step) {
    this(session, run, step, Map.of());
  }

  /** For a step that also meets open rows, given their parameters' values by batch. */
  public Planner(
      Session session,
      RunDefinition run,
      LoadStep written,
      Map<Long, Map<String, ParameterValue>> batches) {

    this(
        session,
        run,
        written,
        batches,
        written.strategy().asRowsSeeIt(session, written, targetIn(session, run, written)));
    requireSuitableTarget();
  }

  private Planner(
      Session session,
      RunDefinition run,
      LoadStep written,
      Map<Long, Map<String, ParameterValue>> batches,
      TableShape target) {
    this.target = target;
    this.step = written;
    if (step.source() instanceof Source.Flow source) {
      Mapping mapping = MappingReader.reread(run.mapping(), run.mappingText());
      this.flow = new FlowPlan(session, mapping);
      this.faultsOfNodes = Flows.faults(mapping, source, session.dialect().syntax().lexicon());
      this.files = mapping.sourcesOf(step).flatMap(Source::files).toList();
    } else {
      this.flow = null;
      this.faultsOfNodes = List.of();
      this.files = step.source().files().toList();
    }
    this.planning =
        new Planning(session, run, batches, step, table -> StandIns.rowsOf(session, run, table));
  }

  private Planner(Planner provisional, TableShape target) {
    this.planning = provisional.planning;
    this.step = provisional.step;
    this.flow = provisional.flow;
    this.faultsOfNodes = provisional.faultsOfNodes;
    this.files = provisional.files;
    this.target = target;
  }

  private void requireSuitableTarget() {

    if (target.unwritable() != null) {
      throw step.origin().at("target").invalid(target.unwritable());
    }
    Assignments.written(step, target);
    columnsOf("key", step.key());
    if (step.key().isEmpty() && target.primaryKey().isEmpty()) {
      // No source can bring a key, so a step that needs one is refused even while its file is
      // missing.
      Assignments.key(step, target, List.of());
    }
    columnsOf("insert_only", step.insertOnly());
    columnsOf("ignore_changes", step.ignoreChanges());
    step.lookups()
        .values()
        .forEach(lookup -> planning.table(lookup.table(), lookup.origin().at("table")));
    if (step.clearTarget()) {
      requireClearable();
    }
    Optional.ofNullable(step.deleteWithin()).ifPresent(this::requireSlice);
    if (step.bulk() && !planning.dialect().can(Dialect.Capability.BULK)) {
      throw step.origin()
          .at("bulk")
          .invalid(
              "bulk: %s cannot drop and add foreign keys within a transaction. Remove 'bulk'."
                  .formatted(planning.dialect().name()));
    }
  }

  /**
   * A step's target. A file, and a table that is yet to be made, have only the columns that the
   * step names.
   */
  public static TableShape targetOf(Session session, LoadStep step) {
    if (step.file() != null) {
      return FileShape.provisional(session, step, step.file());
    }
    Dialect dialect = session.dialect();
    return dialect
        .catalog()
        .find(session, step.target())
        .or(
            () ->
                dialect
                    .definitions()
                    .filter(found -> step.upkeep().creates())
                    .flatMap(definitions -> definitions.nameOf(session, step.target()))
                    .map(
                        name ->
                            ofTexts(
                                session,
                                name,
                                Stream.concat(
                                    step.key().stream(), step.columns().keySet().stream()))))
        .orElseGet(() -> table(session, step.target(), step.origin().at("target")));
  }

  /** The name of {@link #targetOf}, which takes fewer questions to the catalog. */
  public static TableName targetNameOf(Session session, LoadStep step) {
    Optional<TableName> existing =
        step.file() == null
            ? session.dialect().catalog().nameOf(session, step.target())
            : Optional.empty();
    return existing.orElseGet(() -> targetOf(session, step).name());
  }

  /** The type of each expression under a step's {@code columns}, by the name that it has there. */
  public static Map<String, SqlType> ownTypes(
      Session session, RunDefinition run, LoadStep step, SourceShape source) {
    TableShape written =
        ofTexts(session, new TableName("", step.target()), step.columns().keySet().stream());
    return new Planner(session, run, step, Map.of(), written).ownTypes(source);
  }

  private static TableShape targetIn(Session session, RunDefinition run, LoadStep step) {
    return step.file() != null
        ? targetOf(session, step)
        : Drafts.find(session, run, step.target())
            .orElseGet(() -> table(session, step.target(), step.origin().at("target")));
  }

  private static TableShape ofTexts(Session session, TableName name, Stream<String> columns) {
    return FileShape.of(
        name, columns.distinct().toList(), column -> session.dialect().conversions().text());
  }

  /** A table that the mapping names at an origin. */
  public static TableShape table(Session session, String written, Origin origin) {
    return session
        .dialect()
        .catalog()
        .find(session, written)
        .orElseThrow(
            () ->
                origin.invalid(
                    "The connection '%s' has no table %s. Create it, or correct the name (SCHEMA.TABLE, in double quotes where letter case matters)."
                        .formatted(session.database().name(), written)));
  }

  /** A table's column, by the name that a user wrote under an option. */
  public static TableColumn column(TableShape table, String written, Origin origin, String option) {
    return Planning.column(table, written, origin, option);
  }

  /** Runs work on SQL that stands at an origin; a fault other than a passing one is invalid. */
  public static <T> T at(Origin origin, String option, Supplier<T> work) {
    return Planning.at(origin, option + ": ", work);
  }

  public TableShape target() {
    return target;
  }

  /** Plans the step. A target column that nothing fills is FAILED: the source may yet bring it. */
  public LoadPlan plan(SourceShape source) {
    FileTarget file = step.file();
    if (file == null) {
      return planForTable(source);
    }
    Map<String, SqlType> types =
        new Planner(this, FileShape.of(planning, file, source, Map.of())).ownTypes(source);
    return new Planner(this, FileShape.of(planning, file, source, types)).planForTable(source);
  }

  /** The types that the target's values have before they are converted. */
  private Map<String, SqlType> ownTypes(SourceShape source) {
    InputScope inputs = new InputScope(planning, source);
    InputOrder order = new InputOrder(planning, inputs, column -> isUntyped(inputs, column));
    Expressions expressions = new Expressions(planning, inputs, order);
    List<Assignments.Assignment> assignments =
        Assignments.of(step, target, source, inputs, expressions);
    order.follow(FileShape.typed(step, assignments));
    TransformPlanner transform =
        new TransformPlanner(
            planning,
            target,
            inputs,
            expressions,
            List.of(),
            new NodeRules(planning, faultsOfNodes));
    transform.plan(assignments);
    return transform.ownTypes();
  }

  private LoadPlan planForTable(SourceShape source) {
    InputScope inputs = new InputScope(planning, source);
    InputOrder inputOrder = new InputOrder(planning, inputs, column -> isUntyped(inputs, column));
    Expressions expressions = new Expressions(planning, inputs, inputOrder);
    List<Assignments.Assignment> assignments =
        Assignments.of(step, target, source, inputs, expressions);
    List<String> key = Assignments.key(step, target, assignments);
    inputOrder.follow(FileShape.typed(step, assignments));
    List<String> order =
        step.orderBy().stream().map(ordering -> sortKey(ordering, inputs, inputOrder)).toList();
    Transform transform =
        new TransformPlanner(
                planning, target, inputs, expressions, key, new NodeRules(planning, faultsOfNodes))
            .plan(assignments);

    List<MappedColumn> keyColumns =
        key.stream().flatMap(column -> transform.find(column).stream()).toList();
    Keys keys = new KeyPlanner(planning, inputs, keyColumns).plan(target, transform, source);
    Widths widths = new Widths(planning);
    Checks checks =
        new CheckPlanner(planning, target, new RowsToLoad(step, target, inputs, transform, key))
            .reading(files.stream())
            .writing(step.file())
            .plan(declaredChecks(), widths.isWide(target.columns().size()));
    widths.requireRoomFor(inputs.complete(), transform, checks);

    List<String> updated =
        new ArrayList<>(transform.filled().stream().map(MappedColumn::name).toList());
    updated.removeAll(key);
    updated.removeAll(columnsOf("insert_only", step.insertOnly()));
    List<String> compared = new ArrayList<>(updated);
    compared.removeAll(columnsOf("ignore_changes", step.ignoreChanges()));
    TableName targetRows = planning.rowsOf(target.name());
    return new LoadPlan(
        target,
        targetRows,
        planning.meetsStandIn(),
        inputs.complete(),
        false,
        List.of(),
        order,
        transform,
        keys,
        checks,
        updated,
        compared,
        step.clearTarget() && step.deleteWithin() != null ? planning.cleared() : null,
        step.deleteBy().isEmpty()
            ? null
            : SoftDelete.plan(planning, target, transform, keys, updated));
  }

  private boolean isUntyped(InputScope inputs, int column) {
    if (flow != null && step.source() instanceof Source.Flow source) {
      return inputs.value(column).type().kind() == SqlType.Kind.TEXT
          && flow.isUntyped(source.node(), inputs.name(column));
    }
    return inputs.mayBeNumbersAsText(column);
  }

  /** Nulls go last. */
  private String sortKey(Ordering ordering, InputScope inputs, InputOrder inputOrder) {
    int column = inputs.require(ordering.column(), step.origin().at("order_by"), "order_by");
    return Sql.list(
        inputOrder.sortKeys(column).stream()
            .map(
                key ->
                    "case when (%1$s) is null then 1 else 0 end, %1$s%2$s"
                        .formatted(key.sql(), ordering.descending() ? " desc" : ""))
            .toList());
  }

  private List<String> columnsOf(String option, List<String> written) {
    return Planning.columnNames(target, written, step.origin().at(option), option);
  }

  private void requireSlice(String condition) {
    Origin origin =
        step.origin().at(step.clearTarget() ? "clear_target" : "delete_missing", "where");
    planning.requireCondition(
        planning.expression(condition, origin).toString(),
        planning.syntax().table(target.name()),
        origin,
        "where");
  }

  /** A row outside the slice that is replaced would be added again by every run. */
  private List<DeclaredCheck> declaredChecks() {
    List<DeclaredCheck> checks = new ArrayList<>(step.checks());
    if (step.clearTarget() && step.deleteWithin() != null) {
      Origin origin = step.origin().at("clear_target", "where");
      checks.add(
          new DeclaredCheck.Condition(
              "clear_target",
              "(%s) is true".formatted(planning.written(step.deleteWithin(), origin)),
              origin));
    }
    return checks;
  }

  private void requireClearable() {
    Origin origin = step.origin().at("clear_target");
    for (TableShape.ForeignKey reference : target.referencedBy()) {
      if (reference.cascades() && !reference.referencesItself()) {
        throw origin.invalid(
            "clear_target would cascade to %s through %s. Use incremental_update instead, or change that foreign key."
                .formatted(reference.child(), reference.name()));
      }
      if (reference.referencesItself()
          && !planning.dialect().can(Dialect.Capability.DELETE_WITH_CHILDREN)) {
        throw origin.invalid(
            "clear_target: %s cannot empty a self-referencing table in one transaction. Use incremental_update instead."
                .formatted(planning.dialect().name()));
      }
    }
  }
}
