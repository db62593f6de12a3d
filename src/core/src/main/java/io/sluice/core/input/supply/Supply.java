package io.sluice.core.input.supply;

import io.sluice.core.database.Database;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.jdbc.ForeignDatabase;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectSettings;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.project.Project;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one execution's input rows come from. */
public interface Supply {

  /** The supply that a mapping names. */
  private static Supply named(Project project, Mapping mapping, LoadStep step, RunDefinition run) {
    Parameters parameters = run.parameters();
    if (step.source() instanceof Source.File file) {
      return new FileSupply(project, step, file, parameters);
    }
    if (step.source() instanceof Source.Provided provided) {
      return new ProvidedSupply(new ProvidedSource(project, provided, parameters), step);
    }
    if (step.source() instanceof Source.Flow flow) {
      return new FlowSupply(new Flows(project, mapping, parameters), mapping, flow);
    }
    String connection = step.source().connection();
    ProjectSettings settings = project.folder().settings();
    if (connection == null || connection.equals(settings.connectionOf(mapping).name())) {
      return new LocalSupply(step, run);
    }
    ConnectionSettings other =
        settings.connection(connection, step.origin().at("source", "connection"));
    return new ForeignSupply(
        new ForeignDatabase(other, project.folder().path(), project.plugins()), step, parameters);
  }

  /** The supply of this run: the mapping's, unless the run replays or reuses a kept extract. */
  static Supply of(Project project, Mapping mapping, LoadStep step, RunDefinition run) {
    Supply named = named(project, mapping, step, run);
    Database database = project.databaseOf(mapping);
    return run.request().mode().replays()
        ? new ReplaySupply(database, mapping.name(), step, named)
        : KeptSupply.find(database, run, step).orElse(named);
  }

  /** Gets ready to be read, and says how the step ends if there is nothing to read. */
  default Optional<Nothing> prepare(Execution execution) {
    return Optional.empty();
  }

  /** Its columns, from catalogs and headers. */
  SourceShape shape(Session session, TableShape target);

  /** The columns against which a mapping is validated, before anything runs. */
  default SourceShape expectedShape(Session session, TableShape target) {
    return shape(session, target);
  }

  /** The columns of its shape that each of its files does not have, by path. */
  default Map<String, Set<String>> lackedByFile(TableShape target) {
    return Map.of();
  }

  /**
   * Reads all rows, to learn what the columns that have no type hold.
   *
   * @param types those that some of them are read as, by their names
   */
  default List<ColumnProfile> profiles(
      Database targetDatabase, TableShape target, Map<String, SqlType> types) {
    return List.of();
  }

  /** A table of the database that it reads, with its keys. */
  default Optional<TableShape> table(Session session, String written) {
    return Optional.empty();
  }

  /** Fills the table of {@link StagedRows}, and returns their number. */
  long stage(Execution execution, PlannedStep load);

  /** How {@code partitions} splits it. Rows that a run has stored are staged whole. */
  default Optional<Division> division() {
    return Optional.empty();
  }

  /** What is to be remembered of each file that is read only once, by path. */
  default Map<String, String> filesReadOnce() {
    return Map.of();
  }

  /** Whether the step tells these rows apart by a key. */
  default boolean hasKey(Execution execution) {
    return awaitsTarget(execution) ? !execution.step().key().isEmpty() : !keys(execution).isEmpty();
  }

  /** Whether the step's target is yet to be made, so that it cannot be planned. */
  default boolean awaitsTarget(Execution execution) {
    return execution.step().upkeep().creates()
        && execution
            .database()
            .read(
                session ->
                    Drafts.find(session, execution.run(), execution.step().target()).isEmpty());
  }

  /** The step's keys, as they are planned for these rows. */
  default Keys keys(Execution execution) {
    return execution
        .database()
        .read(
            session -> {
              Planner planner = new Planner(session, execution.run(), execution.step());
              return planner.plan(shape(session, planner.target())).keys();
            });
  }

  /** Whether one statement of the target's database stages its rows. */
  default boolean copiesWithinDatabase() {
    return false;
  }

  /** What {@code plan} calls it. */
  String description();

  /** The end of a step that has nothing to read. */
  record Nothing(Status status, @Nullable String message) {
    /** Some of a full extract's files are not one: the target would lose the others' rows. */
    static Optional<Nothing> ifPartial(LoadStep step, List<String> unsettled) {
      return unsettled.stream()
          .findFirst()
          .filter(path -> step.clearTarget() || step.deleteMissing())
          .map(
              path ->
                  new Nothing(
                      Status.SKIPPED,
                      "%s has not settled yet, and the step needs all its files".formatted(path)));
    }
  }
}
