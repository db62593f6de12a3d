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

  private final WorkerContext workplace;
  private final Deployer deployer;
  private final Launcher launcher;
  private final BackgroundTasks chores;
  private final Map<String, MappingWatch> watches = new HashMap<>();
  private boolean deployed;

  ProjectWatch(
      WorkerContext workplace, Deployer deployer, Launcher launcher, BackgroundTasks chores) {
    this.workplace = workplace;
    this.deployer = deployer;
    this.launcher = launcher;
    this.chores = chores;
  }

  void start() {
    chores.repeat("Deployment", PAUSE, this::look);
  }

  private void look() {
    List<String> names = workplace.project().folder().mappingNames();
    watches.keySet().retainAll(names);
    chores.forget(
        chore -> chore.startsWith(MAPPING) && !names.contains(chore.substring(MAPPING.length())));
    for (String name : names) {
      chores.fork(
          MAPPING + name,
          watches.computeIfAbsent(name, key -> new MappingWatch(workplace, launcher, key))::look);
    }
    if (!deployed) {
      // These first, because one wrong mapping or drawn model fails the rest.
      deployer.deploy(Deployments.shipped());
      deployer.deployAll();
      deployed = true;
    }
  }
}
