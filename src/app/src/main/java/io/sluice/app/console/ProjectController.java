package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunListing;
import io.sluice.core.run.RunSummary;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The project's mappings, and who is looking at them. */
@RestController
@RequestMapping("/api")
class ProjectController {
  private final Project project;
  private final ErrorReader reader;

  record Visitor(String user, boolean login) {}

  sealed interface ListedMapping {}

  /**
   * A mapping as it stands.
   *
   * @param lastRun not a dry one, which says nothing of the target
   * @param failedRun the last run of its sources, if that failed: a replay does not mend it
   */
  record MappingState(
      @JsonUnwrapped MappingJson definition,
      @JsonProperty("last_run") RunJson.@Nullable Head lastRun,
      @JsonProperty("failed_run") RunJson.@Nullable Head failedRun,
      long open)
      implements ListedMapping {}

  record MappingFault(
      String name, String error, @JsonProperty("last_run") RunJson.@Nullable Head lastRun)
      implements ListedMapping {}

  ProjectController(Project project, ErrorReader reader) {
    this.project = project;
    this.reader = reader;
  }

  @GetMapping("/session")
  Visitor session(Principal user) {
    return new Visitor(user.getName(), project.folder().settings().console().hasLogin());
  }

  @GetMapping("/mappings")
  List<ListedMapping> mappings() {
    return project.folder().mappingNames().stream().map(this::mappingOrFault).toList();
  }

  @GetMapping("/mappings/{name}")
  MappingState mapping(@PathVariable String name) {
    Mapping mapping = project.folder().mapping(name);
    return new MappingState(
        MappingJson.of(mapping),
        lastRun(name),
        new RunListing(project)
            .last(name, Mode.RUN)
            .filter(run -> run.status() == Status.ERROR || run.status() == Status.ABORTED)
            .map(RunSummary::json)
            .orElse(null),
        reader.summary(mapping, null).stream().mapToLong(StepSummary::open).sum());
  }

  /** One mapping that is wrong, or whose database is down, must not hide the others. */
  private ListedMapping mappingOrFault(String name) {
    try {
      return mapping(name);
    } catch (SluiceException fault) {
      return new MappingFault(
          name,
          fault.getMessage(),
          fault.kind() == SluiceException.Kind.INVALID ? lastRunIfKnown(name) : null);
    }
  }

  private RunJson.@Nullable Head lastRunIfKnown(String name) {
    try {
      return lastRun(name);
    } catch (SluiceException unreachable) {
      return null;
    }
  }

  private RunJson.@Nullable Head lastRun(String name) {
    return new RunListing(project)
        .last(name, Mode.RUN, Mode.REPLAY)
        .map(RunSummary::json)
        .orElse(null);
  }
}
