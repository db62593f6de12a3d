package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunListing;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.Undo;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Takes runs back. It needs no engine. */
@RestController
@RequestMapping("/api/runs")
class UndoController {
  private static final Logger log = LoggerFactory.getLogger(UndoController.class);

  private final Undo undo;
  private final RunListing listing;

  record UndoRequest(@JsonProperty("dry_run") @Nullable Boolean dryRun) {}

  UndoController(Project project) {
    this.undo = new Undo(project);
    this.listing = new RunListing(project);
  }

  @Requires(Role.OPERATOR)
  @PostMapping("/{run}/undo")
  RunJson undo(@PathVariable("run") String id, @RequestBody UndoRequest request, Principal user) {
    // A misspelt key must not turn a trial into the real thing.
    if (request.dryRun() == null) {
      throw SluiceException.invalid(
          "Say whether this is a dry run: give 'dry_run' as true or false");
    }
    RunResult result = undo.perform(id, request.dryRun(), user.getName());
    log.info(
        "{} started {} {} of run {} in the console",
        user.getName(),
        result.run().mode().label(),
        result.run().id(),
        id);
    return listing.json(result);
  }
}
