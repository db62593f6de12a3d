package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunListing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The project's mappings, and who is looking at them. */
@RestController
@RequestMapping("/api")
class ProjectController {
  private final Project project;
  private final ErrorReader reader;
  private final Concealment concealment;

  /**
   * Who is signed in.
   *
   * @param roles by mapping, where {@code *} stands for the others
   */
  record Visitor(String user, boolean login, Map<String, String> roles) {}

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

  ProjectController(Project project, ErrorReader reader, Concealment concealment) {
    this.concealment = concealment;
    this.project = project;
    this.reader = reader;
  }

  @Requires(value = Role.VIEWER, filters = true)
  @GetMapping("/session")
  Visitor session(@RequestAttribute Caller caller) {
    Map<String, String> roles = Maps.transformValues(caller.roles(), Role::keyword);
    return new Visitor(caller.name(), project.folder().settings().console().hasLogin(), roles);
  }

  @Requires(value = Role.VIEWER, filters = true)
  @GetMapping("/mappings")
  List<ListedMapping> mappings(@RequestAttribute Caller caller) {
    Outages outages = new Outages(project);
    return caller.mappings().stream().map(name -> mappingOrFault(name, caller, outages)).toList();
  }

  @Requires(Role.VIEWER)
  @GetMapping("/mappings/{mapping}")
  MappingState mapping(@PathVariable("mapping") String name, @RequestAttribute Caller caller) {
    return state(project.folder().mapping(name), caller);
  }

  private MappingState state(Mapping mapping, Caller caller) {
    String name = mapping.name();
    return new MappingState(
        MappingJson.of(mapping),
        lastRun(name, caller),
        new RunListing(project)
            .last(name, Mode.RUN)
            .filter(run -> run.status() == Status.ERROR || run.status() == Status.ABORTED)
            .map(run -> concealment.cover(caller, run))
            .orElse(null),
        reader.summary(mapping, null).stream().mapToLong(StepSummary::open).sum());
  }

  /** One mapping that is wrong, or whose database is down, must not hide the others. */
  private ListedMapping mappingOrFault(String name, Caller caller, Outages outages) {
    try {
      return outages.read(name, mapping -> state(mapping, caller));
    } catch (SluiceException fault) {
      return new MappingFault(
          name,
          fault.getMessage(),
          fault.kind() == SluiceException.Kind.INVALID ? lastRunIfKnown(name, caller) : null);
    }
  }

  private RunJson.@Nullable Head lastRunIfKnown(String name, Caller caller) {
    try {
      return lastRun(name, caller);
    } catch (SluiceException unreachable) {
      return null;
    }
  }

  private RunJson.@Nullable Head lastRun(String name, Caller caller) {
    return new RunListing(project)
        .last(name, Mode.RUN, Mode.REPLAY)
        .map(run -> concealment.cover(caller, run))
        .orElse(null);
  }
}
