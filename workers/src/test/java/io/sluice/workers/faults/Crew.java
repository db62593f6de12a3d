package io.sluice.workers.faults;

import io.camunda.client.CamundaClient;
import io.sluice.core.project.Project;
import io.sluice.workers.RunListener;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.Transport;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Two workers in one process, each with its own connections, whose jobs a tripwire follows. */
final class Crew implements AutoCloseable, RunListener {
  private static final WorkerSettings SETTINGS =
      new WorkerSettings(4, Duration.ofSeconds(20), Duration.ofMillis(10));

  private static final Set<String> OUTCOMES = Set.of("newCompleteCommand", "newThrowErrorCommand");

  private final Transport transport;
  private final CamundaClient client;
  private final List<Project> projects;
  private final List<Sluice> workers;
  private volatile @Nullable Tripwire tripwire;

  /** They take no job before they {@link #follow} a run. */
  Crew(Path folder, TestCluster cluster, Transport transport) {
    this.transport = transport;
    client = cluster.client(transport).build();
    Wait.forEngine(client);
    projects = List.of(Project.open(folder), Project.open(folder));
    workers =
        projects.stream()
            .map(
                project ->
                    Sluice.builder(project, tapped(client))
                        .serving()
                        .workers(SETTINGS)
                        .listener(this)
                        .buildIdle())
            .toList();
  }

  Transport transport() {
    return transport;
  }

  Gateway gateway() {
    return new Gateway(client);
  }

  Project project() {
    return projects.get(0);
  }

  Sluice sluice() {
    return workers.get(0);
  }

  void follow(Tripwire next) {
    tripwire = next;
    workers.forEach(Sluice::startWorking);
  }

  boolean isIdle() {
    return workers.stream().allMatch(worker -> worker.activeJobs() == 0);
  }

  @Override
  public void jobTaken(String jobType, long jobKey) {
    Objects.requireNonNull(tripwire).taken(jobType, jobKey);
  }

  @Override
  public void jobAnswered(String jobType, String answer, Duration took) {
    WatchedJob.current()
        .ifPresent(job -> job.answered(answer.equals("completed") || answer.equals("error")));
  }

  @Override
  public void close() {
    workers.forEach(Sluice::close);
    projects.forEach(Project::close);
    client.close();
  }

  /** Tells the job on the calling thread when it is about to answer. */
  private static CamundaClient tapped(CamundaClient client) {
    return (CamundaClient)
        Proxy.newProxyInstance(
            Crew.class.getClassLoader(),
            new Class<?>[] {CamundaClient.class},
            (proxy, method, arguments) -> {
              boolean outcome = OUTCOMES.contains(method.getName());
              if (outcome || method.getName().equals("newFailCommand")) {
                WatchedJob.current().ifPresent(job -> job.answer(outcome));
              }
              try {
                return method.invoke(client, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
