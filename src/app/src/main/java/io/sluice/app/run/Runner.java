package io.sluice.app.run;

import io.sluice.app.command.Output;
import io.sluice.app.command.Preflight;
import io.sluice.app.host.Host;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.runtime.Progress;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Starts or resumes a run and waits for it, with a line of progress on a terminal. */
public final class Runner {
  private final Host host;
  private final Output output;
  private final String user;

  public Runner(Host host, Output output, String user) {
    this.host = host;
    this.output = output;
    this.user = user;
  }

  public RunResult run(String mapping, RunOptions options) {
    // A wrong name or key is reported without waiting for an engine.
    Mapping found = host.project().folder().mapping(mapping);
    return follow(() -> Preflight.of(() -> host.runtimeFor(found).start(mapping, options, user)));
  }

  RunResult resume(String mappingOrRun) {
    return follow(() -> Preflight.of(() -> carryOn(mappingOrRun)));
  }

  RunResult complete(String mappingOrRun, @Nullable String step, Decision decision) {
    OpenReview review = new Reviews(host.project()).one(mappingOrRun, step);
    return follow(() -> host.runtime().complete(review, decision, user));
  }

  private RunSummary carryOn(String mappingOrRun) {
    try {
      return host.runtime().resume(mappingOrRun);
    } catch (SluiceException e) {
      // While its database or engine is away, the run still waits.
      throw e.kind() == SluiceException.Kind.TRANSIENT
          ? new SluiceException(SluiceException.Kind.NEEDS_ATTENTION, e.getMessage(), e)
          : e;
    }
  }

  private RunResult follow(Supplier<RunSummary> start) {
    try {
      output.progress("starting");
      return await(start.get());
    } finally {
      output.progress("");
    }
  }

  private RunResult await(RunSummary run) {
    try {
      return host.runtime().await(run, progress -> output.progress(describe(progress)));
    } catch (InterruptedException e) {
      throw new SluiceException(
          SluiceException.Kind.NEEDS_ATTENTION,
          "Run %s was interrupted. %s".formatted(run.id(), RunReport.waysOn(run)),
          e);
    }
  }

  private static String describe(Progress progress) {
    if (progress.jobs().isEmpty()) {
      return "starting";
    }
    JobRecord job = progress.currentJob().orElse(progress.jobs().get(progress.jobs().size() - 1));
    String phase = job.phase() + (job.state() == JobRecord.State.WAITING ? " (waiting)" : "");
    List<StepResult> steps = progress.result().steps();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).name().equals(job.step())) {
        return "step %d of %d, %s: %s%s"
            .formatted(i + 1, steps.size(), job.step(), phase, describe(steps.get(i).counts()));
      }
    }
    return phase;
  }

  private static String describe(Counts counts) {
    return counts.byLabel().entrySet().stream()
        .filter(count -> count.getValue() > 0)
        .map(count -> String.format(Locale.ROOT, ", %,d %s", count.getValue(), count.getKey()))
        .collect(Collectors.joining());
  }
}
