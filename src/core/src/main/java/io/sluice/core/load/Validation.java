package io.sluice.core.load;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.definition.TargetUpkeep;
import io.sluice.core.input.supply.ColumnDrift;
import io.sluice.core.input.supply.Division;
import io.sluice.core.input.supply.KeptSupply;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.plan.TableChecks;
import io.sluice.core.position.Backfill;
import io.sluice.core.position.MarkColumn;
import io.sluice.core.position.Renames;
import io.sluice.core.position.Standing;
import io.sluice.core.project.Project;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks a mapping against catalogs and file headers. It reads no rows and writes nothing. */
public final class Validation {
  private static final String RUN_ID = "00000000";

  private Validation() {}

  /**
   * Plans every load step.
   *
   * @param given the parameters' values, as far as they are known
   * @throws SluiceException INVALID for a wrong mapping, TRANSIENT for a database that is down
   */
  public static List<StepExplanation> validate(
      Project project, Mapping mapping, Map<String, ParameterValue> given) {
    Map<String, ParameterValue> values = new LinkedHashMap<>();
    mapping
        .params()
        .forEach(
            (name, declared) ->
                values.put(
                    name, given.getOrDefault(name, new ParameterValue(declared.type(), null))));
    return plan(
        project,
        mapping,
        definition(mapping, new RunRequest(RunRequest.Mode.RUN, values, null, false, null)));
  }

  /**
   * Plans every load step against what this run would read: a replay needs no source, nor does a
   * kept extract.
   */
  public static List<StepExplanation> validate(
      Project project, Mapping mapping, RunRequest request) {
    String reuse = request.reuse();
    if (reuse != null) {
      project
          .databaseOf(mapping)
          .read(session -> KeptSupply.require(session, mapping.name(), reuse));
    }
    RunDefinition run = definition(mapping, request);
    List<StepExplanation> steps = plan(project, mapping, run);
    for (StepExplanation planned : steps) {
      if (mapping.step(planned.step()) instanceof LoadStep step && step.deleteMissing()) {
        project
            .databaseOf(mapping)
            .read(
                session -> {
                  new DeletionGuard(mapping, step, run).requireSameKey(session, planned.key());
                  return true;
                });
      }
    }
    return steps;
  }

  private static RunDefinition definition(Mapping mapping, RunRequest request) {
    return new RunDefinition(RUN_ID, mapping.name(), mapping.text(), request);
  }

  private static List<StepExplanation> plan(Project project, Mapping mapping, RunDefinition run) {
    Renames.validate(project, mapping);
    if (!run.request().mode().replays()) {
      mapping
          .checkSteps()
          .forEach(step -> validate(project.databaseOf(mapping), mapping, run, step));
    }
    return mapping.loadSteps().stream().map(step -> validate(project, mapping, run, step)).toList();
  }

  private static StepExplanation validate(
      Project project, Mapping mapping, RunDefinition run, LoadStep step) {
    Database database = project.databaseOf(mapping);
    new DeletionGuard(mapping, step, run).requireWholeInput(database.dialect().syntax().lexicon());
    Supply supply = Supply.of(project, mapping, step, run);
    try {
      return database.read(
          session -> {
            supply.division().ifPresent(Division::check);
            Optional<String> pending = TargetUpkeep.pending(session, run, mapping, step, supply);
            if (pending.isPresent()) {
              return Explainer.unplanned(step, supply.description(), pending.get());
            }
            Planner planner = new Planner(session, run, step);
            SourceShape present = supply.expectedShape(session, planner.target());
            LoadPlan plan =
                planner.plan(
                    new ColumnDrift(session, run, step, planner.target(), supply, present).shape());
            PlannedStep load = new PlannedStep(database, run, step, plan, new Scratch("i$_"));
            MarkColumn.of(load).ifPresent(MarkColumn::requireSuitable);
            Backfill.of(load)
                .ifPresent(
                    range -> {
                      range.requireValues(session);
                      // SQL that runs before the step may delete the range.
                      if (mapping.pre() == null
                          && mapping.stepsBefore(step).stream()
                              .allMatch(LoadStep.class::isInstance)) {
                        range.requireNoDoubles(session);
                      }
                    });
            return Explainer.explain(
                load,
                supply.description() + partsOf(step, supply) + Standing.of(session, mapping, load));
          });
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.FAILED) {
        return Explainer.unplanned(step, supply.description(), e.getMessage());
      }
      if (e.kind() == SluiceException.Kind.INVALID
          && EarlierDefinitions.mayChange(mapping, step, database.dialect().syntax().lexicon())) {
        return Explainer.unplanned(
            step,
            supply.description(),
            e.getMessage().replaceFirst("(?<![.?!])$", ".")
                + " Earlier SQL of the mapping may mend that.");
      }
      if (e.kind() == SluiceException.Kind.INVALID
          && EarlierDefinitions.readsAuditViews(mapping, step, database)
          && !WorkSchema.exists(database)) {
        return Explainer.unplanned(
            step, supply.description(), e.getMessage() + " The first run creates the work schema.");
      }
      throw e;
    }
  }

  private static String partsOf(LoadStep step, Supply supply) {
    return step.partitions() == null || supply.division().isEmpty()
        ? ""
        : ", in up to " + Plurals.count(step.partitions().count(), "part");
  }

  private static void validate(
      Database database, Mapping mapping, RunDefinition run, CheckStep step) {
    try {
      database.read(session -> TableChecks.plan(session, run.parameters(), step));
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.INVALID
          || !EarlierDefinitions.mayChange(mapping, step, database.dialect().syntax().lexicon())) {
        throw e;
      }
    }
  }
}
