package io.sluice.core.definition;

import io.sluice.core.SluiceException;
import io.sluice.core.database.NewTable;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.EarlierReads;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a step's target, or lets it grow, before its rows are staged. The step holds its lease. */
public final class TargetUpkeep {
  private static final int MOST_COLUMNS_SHOWN = 50;

  private final Execution execution;
  private final Subject subject;
  private final LoadStep step;
  private final boolean isDry;

  public TargetUpkeep(Execution execution, Supply supply) {
    this.execution = execution;
    this.step = execution.step();
    this.subject = new Subject(execution.run(), execution.mapping(), step, supply);
    this.isDry = execution.run().request().mode().isDry();
  }

  /**
   * Checks the names that a run would give, from headers alone.
   *
   * @return what the run will do first, if the step can be planned only after that
   */
  public static Optional<String> pending(
      Session session, RunDefinition run, Mapping mapping, LoadStep step, Supply supply) {
    if (!step.upkeep().creates() && !step.upkeep().evolves()) {
      return Optional.empty();
    }
    Subject subject = new Subject(run, mapping, step, supply);
    Optional<TableShape> present = subject.target(session);
    if (present.isEmpty() && step.upkeep().creates()) {
      TableName name = subject.newName(session);
      if (readsSource(run)) {
        SourceShape source = supply.expectedShape(session, Planner.targetOf(session, step));
        new TableDesign(
                session, subject, new NewColumns(session, subject, source, List.of()).ofNewTable())
            .table();
      }
      return Optional.of(
          "There is no table %s yet. The first run makes it, and plans the step then."
              .formatted(name));
    }
    return present
        .filter(table -> step.upkeep().evolves() && readsSource(run))
        .map(
            table ->
                new NewColumns(session, subject, supply.expectedShape(session, table), List.of())
                    .lackedBy(table))
        .filter(added -> !added.isEmpty())
        .map(
            added ->
                "The next run adds %s to the table, and plans the step then."
                    .formatted(InputNames.quoted(added.stream().map(Proposal::name).toList())));
  }

  /**
   * A table that is made anew would never get the rows that the step has loaded into the old one.
   */
  public void requireFreshStart() {
    if (step.upkeep().creates()
        && readsSource(execution.run())
        && !execution.run().request().full()
        && execution
            .database()
            .read(
                session ->
                    subject.target(session).isEmpty()
                        && EarlierReads.exist(session, execution.run().mapping(), step.name()))) {
      throw SluiceException.failed(
          "There is no table %s, but the step has loaded rows before and would pass over them. Run once with --full"
              .formatted(step.target()));
    }
  }

  /** Stages the rows for a target that is ready for them, given its name if it is new. */
  public <T> T before(Function<Optional<TableName>, T> staging) {
    if ((!step.upkeep().creates() && !step.upkeep().evolves()) || !readsSource(execution.run())) {
      return staging.apply(Optional.empty());
    }
    if (isDry) {
      // An earlier attempt may have left half of one.
      execution
          .attempt()
          .commit(
              session -> {
                session.dialect().workspace().drop(session, draft(session));
                return true;
              });
    }
    Optional<TableShape> present = execution.database().read(subject::target);
    if (present.isPresent() || !step.upkeep().creates()) {
      present
          .filter(table -> step.upkeep().evolves() && table.unwritable() == null)
          .ifPresent(this::evolve);
      return staging.apply(Optional.empty());
    }
    TableName created = create();
    return dropOnFailure(execution, created, () -> staging.apply(Optional.of(created)));
  }

  /** If the staging fails, the table that was made for it, if any, goes again. */
  public static <T> T dropOnFailure(
      Execution execution, @Nullable TableName created, Supplier<T> staging) {
    try {
      return staging.get();
    } catch (SluiceException e) {
      if (created != null
          && (e.kind() == SluiceException.Kind.INVALID
              || e.kind() == SluiceException.Kind.FAILED)) {
        execution.attempt().commit(session -> dropIfEmpty(session, execution, created));
      }
      throw e;
    }
  }

  private static boolean readsSource(RunDefinition run) {
    return !run.request().mode().replays() && run.request().reuse() == null;
  }

  private TableName create() {
    Survey survey =
        Survey.of(
            execution.database(),
            subject,
            execution.database().read(session -> Planner.targetOf(session, step)),
            false);
    return execution
        .attempt()
        .commit(
            session -> {
              NewColumns columns = survey.columns(session);
              List<Proposal> proposals = columns.ofNewTable();
              columns.findings().requireEvidence(proposals);
              TableDesign design = new TableDesign(session, subject, proposals);
              NewTable table = isDry ? design.draft(draft(session)) : design.table();
              List<String> said = new ArrayList<>(columns.findings().remarks(proposals));
              List<String> keys = columns.findings().likelyKeys(proposals);
              if (table.primaryKey().isEmpty() && !keys.isEmpty()) {
                said.add("It has no key. Likely keys: " + Sql.list(keys));
              }
              execution
                  .log()
                  .note(session, new Note(Note.Kind.COUNT, "created", summary(design.table())));
              said.forEach(text -> execution.log().note(session, Note.guess(text)));
              design.leftOut().forEach(text -> execution.log().note(session, Note.warning(text)));
              // After the notes, so that where DDL commits by itself it commits them too.
              Planner.at(
                  step.origin().at("target"),
                  "The table cannot be made",
                  () -> session.execute(subject.definitions(session).create(table)));
              return table.name();
            });
  }

  private void evolve(TableShape table) {
    Survey survey = Survey.of(execution.database(), subject, table, true);
    Evolution evolution =
        execution
            .database()
            .read(
                session ->
                    Evolution.of(session, execution, subject, table, survey.columns(session)));
    if (isDry) {
      execution
          .attempt()
          .commit(
              session -> {
                evolution.draft(session, draft(session));
                return true;
              });
    } else {
      evolution.apply();
    }
  }

  private TableName draft(Session session) {
    return Drafts.madeBy(
        session.database(),
        execution.run(),
        execution.mapping().steps().indexOf(step),
        Planner.targetNameOf(session, step));
  }

  private static boolean dropIfEmpty(Session session, Execution execution, TableName table) {
    boolean empty = !session.exists(session.dialect().syntax().table(table));
    if (empty) {
      session.dialect().workspace().drop(session, table);
      execution.log().note(session, new Note(Note.Kind.COUNT, "created", "No table was made"));
    }
    return empty;
  }

  private String summary(NewTable table) {
    return "%s %s (%s%s)"
        .formatted(
            isDry ? "Would create" : "Created",
            table.name(),
            Sql.list(
                table.columns().stream()
                    .limit(MOST_COLUMNS_SHOWN)
                    .map(column -> column.name() + " " + column.type().sql())
                    .toList()),
            table.columns().size() > MOST_COLUMNS_SHOWN ? ", …" : "");
  }
}
