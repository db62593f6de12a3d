package io.sluice.workers.runtime;

import io.sluice.bpmn.Conditions;
import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.Schedule;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.load.Validation;
import io.sluice.core.mapping.CalledMappings;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.resume.Appends;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunParameters;
import io.sluice.core.run.SqlTask;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Checks mappings. It needs no engine, reads no rows and writes nothing. */
public final class Mappings {
  private Mappings() {}

  /**
   * Checks a mapping's conditions, triggers and parameters, and plans its load steps.
   *
   * @param params the values that are known; a parameter may be left without one
   * @return what each load step will do
   * @throws SluiceException INVALID for a wrong mapping, TRANSIENT for a database that is down
   */
  public static List<StepExplanation> validate(
      Project project, Mapping mapping, Map<String, String> params) {
    checkControlFlow(project, mapping);
    return Validation.validate(
        project, mapping, RunParameters.known(project.databaseOf(mapping), mapping, params));
  }

  /** Checks a mapping together with what a run is asked to do. */
  static RunOpening validateRun(
      Project project, Mapping mapping, RunOptions options, LocalDate day) {
    checkControlFlow(project, mapping);
    RunOpening opening = RunOpening.of(project.databaseOf(mapping), mapping, options, day);
    if (opening.request().range() != null
        && !CalledMappings.haveWatermark(project.folder(), mapping)) {
      throw SluiceException.invalid(
          "--since and --until give a range of a watermark's column, but no step of '%s' has a 'watermark'"
              .formatted(mapping.name()));
    }
    Validation.validate(project, mapping, opening.request());
    new Appends(project, mapping).refuseRepeat(opening.request());
    return opening;
  }

  /** Checks the mapping with which a run is to go on. */
  static void validateEdit(Project project, Mapping mapping, RunRequest request) {
    checkControlFlow(project, mapping);
    Validation.validate(project, mapping, request);
  }

  private static void checkControlFlow(Project project, Mapping mapping) {
    Conditions.validate(mapping);
    CalledMappings.from(project.folder(), mapping);
    Deployments.check(project.folder(), mapping);
    Schedule.of(mapping);
    checkTriggersNeedNoValues(mapping);
    Database database = project.databaseOf(mapping);
    SqlTask.allOf(mapping)
        .forEach(task -> task.checkParameters(mapping, database.dialect().syntax().lexicon()));
  }

  private static void checkTriggersNeedNoValues(Mapping mapping) {
    if (mapping.triggers().schedule() == null && mapping.triggers().file() == null) {
      return;
    }
    mapping
        .params()
        .forEach(
            (name, parameter) -> {
              if (parameter.defaultValue() == null) {
                throw mapping
                    .origin()
                    .at("params", name)
                    .invalid(
                        "A schedule or a file starts runs with no values, so the parameter '%s' needs a default."
                            .formatted(name));
              }
            });
  }
}
