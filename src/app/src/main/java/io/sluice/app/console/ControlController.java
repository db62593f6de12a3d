package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.Role;
import io.sluice.core.review.Decision;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunSummary;
import io.sluice.spi.yaml.Suggestions;
import io.sluice.workers.runtime.Sluice;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Lazy;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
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
  private static final Set<RunRequest.Mode> REPLAYS =
      Set.of(RunRequest.Mode.REPLAY, RunRequest.Mode.DRY_REPLAY);

  private final Sluice sluice;
  private final Concealment concealment;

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

  ControlController(Sluice sluice, Concealment concealment) {
    this.concealment = concealment;
    this.sluice = sluice;
  }

  @Requires(Role.STEWARD)
  @PostMapping("/mappings/{mapping}/runs")
  @ResponseStatus(HttpStatus.ACCEPTED)
  RunJson.Head start(
      @PathVariable String mapping,
      @RequestBody StartRequest request,
      @RequestAttribute Caller caller) {
    RunOptions options = request.options();
    if (!REPLAYS.contains(options.mode())) {
      caller.require(Role.OPERATOR, mapping);
    }
    return logged(caller, "started", sluice.start(mapping, options, caller.name()));
  }

  @Requires(Role.OPERATOR)
  @PostMapping("/runs/{run}/stop")
  RunJson.Head stop(@PathVariable("run") String id, @RequestAttribute Caller caller) {
    return logged(caller, "stopped", sluice.stop(id));
  }

  @Requires(Role.OPERATOR)
  @PostMapping("/runs/{run}/resume")
  RunJson.Head resume(@PathVariable("run") String id, @RequestAttribute Caller caller) {
    return logged(caller, "resumed", sluice.resume(id));
  }

  @Requires(Role.OPERATOR)
  @PostMapping("/runs/{run}/abort")
  RunJson.Head abort(@PathVariable("run") String id, @RequestAttribute Caller caller) {
    return logged(caller, "aborted", sluice.abort(id).run());
  }

  @Requires(Role.STEWARD)
  @PostMapping("/runs/{run}/reviews/{step}/replay")
  RunJson.Head replay(
      @PathVariable("run") String id, @PathVariable String step, @RequestAttribute Caller caller) {
    return complete(id, step, Decision.REPLAY, caller);
  }

  @Requires(Role.STEWARD)
  @PostMapping("/runs/{run}/reviews/{step}/discard")
  RunJson.Head discard(
      @PathVariable("run") String id, @PathVariable String step, @RequestAttribute Caller caller) {
    return complete(id, step, Decision.DISCARD, caller);
  }

  private RunJson.Head complete(String id, String step, Decision decision, Caller caller) {
    return logged(
        caller,
        "reviewed",
        sluice.complete(sluice.reviews().one(id, step), decision, caller.name()));
  }

  private RunJson.Head logged(Caller caller, String verb, RunSummary run) {
    log.info("{} {} run {} of {} in the console", caller.name(), verb, run.id(), run.mapping());
    return concealment.cover(caller, run);
  }
}
