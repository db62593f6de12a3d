package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.review.Decision;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunSummary;
import io.sluice.spi.yaml.Suggestions;
import io.sluice.workers.runtime.Sluice;
import java.security.Principal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Lazy;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Starts and steers runs. It alone needs an engine, so it is made when first asked for. */
@Lazy
@RestController
@RequestMapping("/api")
class ControlController {
  private static final Logger log = LoggerFactory.getLogger(ControlController.class);

  private final Sluice sluice;

  record StartRequest(
      @Nullable String mode,
      @Nullable Map<String, String> params,
      @Nullable String since,
      @Nullable String until) {
    RunOptions options() {
      List<String> modes =
          Arrays.stream(RunRequest.Mode.values())
              .filter(known -> !known.undoes())
              .map(RunRequest.Mode::label)
              .toList();
      String wanted = mode == null ? RunRequest.Mode.RUN.label() : mode;
      if (!modes.contains(wanted)) {
        throw SluiceException.invalid(
            "'%s' is not a mode. %s".formatted(wanted, Suggestions.suggest(wanted, modes)));
      }
      Map<String, String> given = params == null ? Map.of() : params;
      if (given.values().stream().anyMatch(Objects::isNull)) {
        throw SluiceException.invalid(
            "A parameter cannot be null. Leave it out to take its default");
      }
      return RunOptions.DEFAULT
          .withMode(RunRequest.Mode.valueOf(wanted.toUpperCase(Locale.ROOT)))
          .withParams(given)
          .withRange(since, until);
    }
  }

  ControlController(Sluice sluice) {
    this.sluice = sluice;
  }

  @PostMapping("/mappings/{mapping}/runs")
  @ResponseStatus(HttpStatus.ACCEPTED)
  RunSummary start(
      @PathVariable String mapping, @RequestBody StartRequest request, Principal user) {
    return logged(user, "started", sluice.start(mapping, request.options(), user.getName()));
  }

  @PostMapping("/runs/{id}/stop")
  RunSummary stop(@PathVariable String id, Principal user) {
    return logged(user, "stopped", sluice.stop(id));
  }

  @PostMapping("/runs/{id}/resume")
  RunSummary resume(@PathVariable String id, Principal user) {
    return logged(user, "resumed", sluice.resume(id));
  }

  @PostMapping("/runs/{id}/abort")
  RunSummary abort(@PathVariable String id, Principal user) {
    return logged(user, "aborted", sluice.abort(id).run());
  }

  @PostMapping("/runs/{id}/reviews/{step}/replay")
  RunSummary replay(@PathVariable String id, @PathVariable String step, Principal user) {
    return complete(id, step, Decision.REPLAY, user);
  }

  @PostMapping("/runs/{id}/reviews/{step}/discard")
  RunSummary discard(@PathVariable String id, @PathVariable String step, Principal user) {
    return complete(id, step, Decision.DISCARD, user);
  }

  private RunSummary complete(String id, String step, Decision decision, Principal user) {
    return logged(
        user,
        "reviewed",
        sluice.complete(sluice.reviews().one(id, step), decision, user.getName()));
  }

  private static RunSummary logged(Principal user, String verb, RunSummary run) {
    log.info("{} {} run {} of {} in the console", user.getName(), verb, run.id(), run.mapping());
    return run;
  }
}
