package io.sluice.workers.runtime;

import io.sluice.bpmn.Deployments;
import io.sluice.workers.WorkerContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Deploys a served project once the engine answers, and watches each of its mappings. */
final class ProjectWatch {
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final String MAPPING = "Mapping ";

  private final WorkerContext context;
  private final Deployer deployer;
  private final Launcher launcher;
  private final BackgroundTasks tasks;
  private final Map<String, MappingWatch> watches = new HashMap<>();
  private boolean deployed;

  ProjectWatch(WorkerContext context, Deployer deployer, Launcher launcher, BackgroundTasks tasks) {
    this.context = context;
    this.deployer = deployer;
    this.launcher = launcher;
    this.tasks = tasks;
  }

  void start() {
    tasks.repeat("Deployment", PAUSE, this::look);
  }

  private void look() {
    List<String> names = context.project().folder().mappingNames();
    watches.keySet().retainAll(names);
    tasks.forget(
        chore -> chore.startsWith(MAPPING) && !names.contains(chore.substring(MAPPING.length())));
    for (String name : names) {
      tasks.fork(
          MAPPING + name,
          watches.computeIfAbsent(name, key -> new MappingWatch(context, launcher, key))::look);
    }
    if (!deployed) {
      // These first, because one wrong mapping or drawn model fails the rest.
      deployer.deploy(Deployments.shipped());
      deployer.deployAll();
      deployed = true;
    }
  }
}
