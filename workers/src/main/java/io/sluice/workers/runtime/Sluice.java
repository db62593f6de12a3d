package io.sluice.workers.runtime;

import io.camunda.client.CamundaClient;
import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.core.undo.Undo;
import io.sluice.workers.AttendedRuns;
import io.sluice.workers.ClusterClaim;
import io.sluice.workers.ConnectedEngine;
import io.sluice.workers.RunListener;
import io.sluice.workers.Suspensions;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.Workers;
import io.sluice.workers.gateway.Gateway;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a project's mappings on a Camunda 8 engine, and works on their jobs. In a Spring Boot
 * application it is a bean; elsewhere:
 *
 * <pre>{@code
 * try (Sluice sluice = Sluice.builder(project, client).build()) {
 *   RunResult result = sluice.await(sluice.start("sales", RunOptions.DEFAULT));
 * }
 * }</pre>
 *
 * <p>It is safe for many threads. Faults are {@link SluiceException}s, whose messages are for
 * users.
 */
@PublicApi
public final class Sluice implements AutoCloseable {
  private final Project project;
  private final Workers workers;
  private final ClusterClaim claim;
  private final Deployer deployer;
  private final Lifecycle lifecycle;
  private final Resumption resumption;
  private final Revival revival;
  private final ReviewTasks reviewTasks;
  private final Waiter waiter;
  private final Alerting alerting;
  private final BackgroundTasks tasks = new BackgroundTasks();
  private final Runnable background;
  private final AtomicBoolean working = new AtomicBoolean();

  private Sluice(
      WorkerContext context, EngineIdentity engine, Incidents incidents, boolean serves) {
    project = context.project();
    workers = new Workers(context, (caller, step) -> calls().carryOn(caller, step));
    claim = context.claim();
    deployer = new Deployer(context);
    Launcher launcher = new Launcher(context, deployer);
    lifecycle = new Lifecycle(context, workers, launcher);
    resumption = new Resumption(context, workers, launcher, lifecycle, engine, incidents);
    revival = new Revival(context, lifecycle);
    reviewTasks = new ReviewTasks(context);
    waiter = new Waiter(context, workers);
    alerting = new Alerting(context);
    background =
        () -> {
          new Sweeper(context, lifecycle, resumption, launcher, tasks).start();
          alerting.start(tasks, serves);
          if (serves) {
            workers.start();
            new ProjectWatch(context, deployer, launcher, tasks).start();
          }
        };
  }

  /** The caller keeps the project and the client, and closes them after this. */
  public static Builder builder(Project project, CamundaClient client) {
    return new Builder(project, client);
  }

  /** Checks a mapping, as {@link Mappings#validate} does. */
  public List<StepExplanation> validate(String mapping) {
    return Mappings.validate(project, project.folder().relisted(mapping), Map.of());
  }

  /** Deploys Sluice's own models, those of every mapping, and the project's {@code bpmn/*.bpmn}. */
  public List<Deployed> deploy() {
    deployer.forget();
    return deployer.deployAll();
  }

  /**
   * Makes this the project that the cluster serves under its name, whichever it has served so far.
   * Stop the other's workers first.
   */
  public void takeOver() {
    claim.takeOver();
  }

  /**
   * Validates the mapping as its file now is, deploys it if it has changed, and starts a run.
   *
   * @throws UnfinishedRunException if a run of this mapping, or one that holds one of its targets,
   *     is suspended or was interrupted
   * @throws SluiceException INVALID for a wrong mapping or option, and for a run that would append
   *     again what a failed one has; nothing has run then
   */
  public RunSummary start(String mapping, RunOptions options) {
    return start(mapping, options, "the application");
  }

  /** As {@link #start(String, RunOptions)}, recording who has asked for the run. */
  public RunSummary start(String mapping, RunOptions options, String startedBy) {
    return alerting.follow(lifecycle.start(project.folder().relisted(mapping), options, startedBy));
  }

  /** Waits until the run has ended or is suspended. An interrupt leaves the run going. */
  public RunResult await(RunSummary run) throws InterruptedException {
    return await(run, progress -> {});
  }

  /**
   * As {@link #await(RunSummary)}, and reports each change on the calling thread, a few times a
   * second. A run that ends within a second may get no report.
   *
   * @throws SluiceException NEEDS_ATTENTION if the database or the engine stays away, or this is
   *     closed
   */
  public RunResult await(RunSummary run, Consumer<Progress> onProgress)
      throws InterruptedException {
    return waiter.await(alerting.follow(run), onProgress, tasks::isClosed);
  }

  /**
   * Carries on a run that is suspended, was interrupted or ended in error, and returns it for
   * {@link #await}. The notes of its result say which edits to the mapping it has taken up, and
   * which not.
   */
  public RunSummary resume(String mappingOrRunId) {
    OpenRun open = revival.ready(mappingOrRunId);
    calls().takeUpEdits(open.run());
    RunSummary run = resumption.resume(open);
    reviewTasks.catchUp(run);
    return run;
  }

  /** The stewards' tasks that runs wait for. */
  public Reviews reviews() {
    return new Reviews(project);
  }

  /**
   * Completes a review's user task, and returns its run for {@link #await}.
   *
   * @param user the name under which discards are recorded
   */
  public RunSummary complete(OpenReview review, Decision decision, String user) {
    RunSummary run = resumption.resume(lifecycle.unfinished(review.run().id(), "review"));
    reviewTasks.complete(review, decision, user);
    return run;
  }

  /**
   * Asks a run to suspend itself at its next commit, and returns at once. Without an engine, {@link
   * RunControl#stop} does the same.
   */
  public RunSummary stop(String mappingOrRunId) {
    return RunControl.stop(project, mappingOrRunId);
  }

  /**
   * Cancels a run and drops its staging. What it has committed stays: see {@link
   * RunResult#committedRows}. A run that ended in error keeps that status, and can no longer be
   * resumed.
   */
  public RunResult abort(String mappingOrRunId) {
    Optional<RunResult> givenUp = new FailedRuns(project).giveUp(mappingOrRunId);
    givenUp.ifPresent(lifecycle::abortCalledBy);
    return givenUp.orElseGet(() -> abortOpen(mappingOrRunId));
  }

  private Calls calls() {
    return new Calls(project, lifecycle, revival, resumption);
  }

  private RunResult abortOpen(String mappingOrRunId) {
    RunSummary run = alerting.follow(lifecycle.unfinished(mappingOrRunId, "abort").run());
    List<OpenReview> waiting = reviews().of(run);
    RunResult result = lifecycle.abort(run.id());
    waiting.forEach(reviewTasks::release);
    return result;
  }

  /**
   * Takes a run back, or with {@code dryRun} only finds out what that would do. It needs no engine,
   * and returns the undo's own run once that has ended: in error if rows have changed since.
   *
   * @throws SluiceException INVALID for a run that has no journal, or while another is in the way
   */
  public RunResult undo(String runId, boolean dryRun) {
    return new Undo(project).perform(runId, dryRun, "the application");
  }

  public AuditTrail audit() {
    return new AuditTrail(project);
  }

  /** The number of jobs at work in this process. */
  public int activeJobs() {
    return workers.active().count();
  }

  /**
   * What keeps this process from working just now, by the part that fails; empty when all is well.
   */
  public Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    tasks.problems().forEach((part, problem) -> problems.put(part, problem.message()));
    workers.outage().ifPresent(outage -> problems.put("Engine", outage.cause().getMessage()));
    return problems;
  }

  /**
   * Whether the engine and the targets' databases answered when last asked. A wrong mapping does
   * not count.
   */
  public boolean isHealthy() {
    return workers.outage().isEmpty()
        && tasks.problems().values().stream().noneMatch(BackgroundTasks.Problem::outage);
  }

  /** Starts the work in the background, unless it has started: see {@link Builder#buildIdle}. */
  public void startWorking() {
    if (!working.getAndSet(true)) {
      background.run();
    }
  }

  /**
   * Stops taking jobs, and hands back those that do not finish within moments. Runs go on
   * elsewhere, or later.
   */
  @Override
  public void close() {
    try (tasks;
        alerting) {
      workers.close();
    }
  }

  /**
   * By default the engine is a cluster, and the workers take only the runs started or resumed here.
   */
  public static final class Builder {
    private final Project project;
    private final CamundaClient client;
    private @Nullable Path stateFolder;
    private Incidents incidents = Incidents.UNKNOWN;
    private boolean serves;
    private WorkerSettings settings = WorkerSettings.DEFAULT;
    private RunListener listener = RunListener.NONE;

    private Builder(Project project, CamundaClient client) {
      this.project = project;
      this.client = client;
    }

    /** The client talks to the embedded engine, which this process runs on that folder. */
    public Builder embedded(Path engineStateFolder, Incidents engineIncidents) {
      stateFolder = engineStateFolder;
      incidents = engineIncidents;
      return this;
    }

    /**
     * Works on every run, so that interrupted ones go on; keeps the project deployed; fires its
     * triggers.
     */
    public Builder serving() {
      serves = true;
      return this;
    }

    public Builder workers(WorkerSettings newSettings) {
      settings = newSettings;
      return this;
    }

    public Builder listener(RunListener newListener) {
      listener = newListener;
      return this;
    }

    /** Returns at once: it waits for neither the engine nor a database. */
    public Sluice build() {
      Sluice sluice = buildIdle();
      sluice.startWorking();
      return sluice;
    }

    /**
     * For an application that is not ready for jobs yet, and calls {@link Sluice#startWorking} once
     * it is.
     */
    public Sluice buildIdle() {
      Gateway gateway = new Gateway(client);
      EngineIdentity engine =
          (stateFolder == null
                  ? EngineIdentity.ofCluster(gateway.tenant())
                  : EngineIdentity.ofEmbedded(stateFolder))
              .forProject(project.folder().settings().project());
      ConnectedEngine connected = new ConnectedEngine(engine.id(), stateFolder != null);
      return new Sluice(
          new WorkerContext(
              project,
              gateway,
              connected,
              new AttendedRuns(connected, serves),
              new ClusterClaim(project, gateway, connected, settings),
              new Suspensions(project, stateFolder),
              settings,
              listener),
          engine,
          stateFolder == null ? new ClusterIncidents(gateway) : incidents,
          serves);
    }
  }
}
