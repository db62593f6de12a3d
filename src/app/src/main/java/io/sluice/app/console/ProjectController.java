package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  ProjectController(Project project, ErrorReader reader) {
    this.project = project;
    this.reader = reader;
  }

  @GetMapping("/session")
  Visitor session(Principal user) {
    return new Visitor(user.getName(), project.folder().settings().console().hasLogin());
  }

  @GetMapping("/mappings")
  List<Map<String, @Nullable Object>> mappings() {
    return project.folder().mappingNames().stream().map(this::mappingOrFault).toList();
  }

  @GetMapping("/mappings/{name}")
  Map<String, @Nullable Object> mapping(@PathVariable String name) {
    Mapping mapping = project.folder().mapping(name);
    Map<String, @Nullable Object> json = MappingJson.of(mapping);
    json.put(
        "last_run", new AuditTrail(project).runs(name, 0, 1).stream().findFirst().orElse(null));
    json.put("open", reader.summary(mapping, null).stream().mapToLong(StepSummary::open).sum());
    return json;
  }

  /** One mapping that is wrong, or whose database is down, must not hide the others. */
  private Map<String, @Nullable Object> mappingOrFault(String name) {
    try {
      return mapping(name);
    } catch (SluiceException e) {
      return new LinkedHashMap<>(Map.of("name", name, "error", e.getMessage()));
    }
  }
}
