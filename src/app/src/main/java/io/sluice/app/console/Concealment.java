package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ForbiddenException;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.ConsoleSettings.Hidden;
import io.sluice.core.mapping.Grant;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.review.OpenReview;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunStepJob;
import io.sluice.core.run.RunSummary;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Works out what a caller may not see of a mapping's rows and runs. */
@Component
class Concealment {
  private final Project project;
  private final ErrorReader reader;

  /** The rules whose columns have been found in their mapping. */
  private final Set<Hidden> proven = ConcurrentHashMap.newKeySet();

  Concealment(Project project, ErrorReader reader) {
    this.project = project;
    this.reader = reader;
  }

  HiddenColumns columns(Caller caller, Mapping mapping) {
    return new HiddenColumns(
        rules(caller, mapping).stream()
            .flatMap(rule -> rule.columns().stream())
            .distinct()
            .toList());
  }

  /**
   * As {@link #columns}, for showing rows. With a mistyped column, that would show the real one.
   */
  HiddenColumns provenColumns(Caller caller, Mapping mapping) {
    for (Hidden rule : rules(caller, mapping)) {
      if (!rule.mapping().equals(Grant.OTHERS) && !proven.contains(rule)) {
        for (String column : rule.columns()) {
          if (reader.lacksColumn(mapping, column)) {
            throw new ForbiddenException(
                "sluice.yaml hides '%s' from your role, but '%s' has no such input column. Its rows are not shown until an operator has mended that"
                    .formatted(column, mapping.name()));
          }
        }
        proven.add(rule);
      }
    }
    return columns(caller, mapping);
  }

  RunJson.Head cover(Caller caller, RunSummary run) {
    return run.message() != null && hidesMessages(caller, run.id())
        ? cover(run.json())
        : run.json();
  }

  RunJson cover(Caller caller, RunJson run) {
    return hidesMessages(caller, run.head().run())
        ? new RunJson(
            cover(run.head()),
            run.startedBy(),
            run.params(),
            run.steps().stream().map(Concealment::cover).toList())
        : run;
  }

  /**
   * A run's messages may quote any value of any row, and the messages of the runs that it calls.
   */
  private boolean hidesMessages(Caller caller, String runId) {
    if (caller.seesEverything()) {
      return false;
    }
    AuditTrail trail = new AuditTrail(project);
    RunSummary run = trail.find(runId).orElse(null);
    if (run == null || hidesValues(caller, run.mapping())) {
      return true;
    }
    RunResult result = trail.result(run);
    return result.steps().stream()
        .flatMap(step -> RunStepJob.calledRun(result, step.name()).stream())
        .anyMatch(called -> hidesMessages(caller, called));
  }

  private boolean hidesValues(Caller caller, String mapping) {
    Optional<Role> role = caller.roleOn(mapping);
    if (role.isEmpty()) {
      return true;
    }
    if (role.get() == Role.OPERATOR || project.folder().settings().console().hidden().isEmpty()) {
      return false;
    }
    try {
      return !rules(caller, project.folder().mapping(mapping)).isEmpty();
    } catch (SluiceException unreadable) {
      return true;
    }
  }

  private static List<Hidden> rules(Caller caller, Mapping mapping) {
    return caller.hiding(
        mapping.name(), Objects.requireNonNullElse(mapping.formerNames().mapping(), List.of()));
  }

  private static RunJson.Head cover(RunJson.Head run) {
    return new RunJson.Head(
        run.run(),
        run.mapping(),
        run.mode(),
        run.status(),
        cover(run.message()),
        run.startedAt(),
        run.endedAt());
  }

  private static RunJson.Step cover(RunJson.Step step) {
    RunJson.StepCounts counted = step.counted();
    return new RunJson.Step(
        new RunJson.StepCounts(
            counted.name(),
            counted.status(),
            cover(counted.message()),
            counted.counts(),
            counted.notes().stream()
                .map(
                    note ->
                        namesRun(note)
                            ? note
                            : new RunJson.StepNote(note.kind(), HiddenColumns.WITHHELD, null))
                .distinct()
                .toList()),
        step.staged(),
        step.remaining());
  }

  private static @Nullable String cover(@Nullable String message) {
    return message == null || OpenReview.isMessage(message) ? message : HiddenColumns.WITHHELD;
  }

  private static boolean namesRun(RunJson.StepNote note) {
    return note.kind().equals(Note.Kind.RUN.label());
  }
}
