package io.sluice.workers;

import io.sluice.bpmn.JobTypes;
import io.sluice.bpmn.Variables;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunRecords;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the jobs of this project's runs from those of another's. {@link ClusterClaim} keeps
 * projects apart, but runs that were started before it was settled may still share their job types.
 */
final class ForeignJobs {
  private static final Logger log = LoggerFactory.getLogger(ForeignJobs.class);
  private static final int MOST_REMEMBERED = 1_000;

  private final Project project;
  private final Map<String, Boolean> ownByRun = new ConcurrentHashMap<>();

  ForeignJobs(Project project) {
    this.project = project;
  }

  /** A single step may be given any {@code runId}: it opens a run if that names none. */
  boolean isForeign(Delivery job) {
    String runId = job.runId();
    if (runId == null
        || job.type().equals(JobTypes.BEGIN_STEP)
        || !(job.variables().get(Variables.CONNECTION) instanceof String connection)
        || ownByRun.getOrDefault(runId, false)) {
      return false;
    }
    boolean own = isRecorded(connection, runId);
    if (ownByRun.size() >= MOST_REMEMBERED) {
      ownByRun.clear();
    }
    if (ownByRun.put(runId, own) == null && !own) {
      log.warn(
          "The jobs of run {} are handed back: this project's '{}' has no such run. If it is this project's, check that all its workers have the same sluice.yaml",
          runId,
          connection);
    }
    return !own;
  }

  private boolean isRecorded(String connection, String runId) {
    return project.folder().settings().connections().containsKey(connection)
        && new AuditTrail(project)
            .withWorkSchema(connection)
            .flatMap(database -> database.read(session -> new RunRecords(session, runId).summary()))
            .isPresent();
  }
}
