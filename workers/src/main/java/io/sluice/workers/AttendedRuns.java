package io.sluice.workers;

import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunSummary;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which runs this process takes jobs for. */
public final class AttendedRuns {

  private final ConnectedEngine engine;
  private final boolean everyRun;
  private final Map<String, String> connectionByRun = new ConcurrentHashMap<>();
  private volatile boolean calledRuns;

  /**
   * @param everyRun false for a command that works only on the runs that it starts or resumes
   */
  public AttendedRuns(ConnectedEngine engine, boolean everyRun) {
    this.engine = engine;
    this.everyRun = everyRun;
  }

  public boolean everyRun() {
    return everyRun;
  }

  public void attend(RunSummary run) {
    if (!everyRun) {
      connectionByRun.put(run.id(), run.connection());
    }
  }

  /** Also takes the runs that processes open, because a drawn model may call other mappings. */
  public void attendCalledRuns() {
    calledRuns = true;
  }

  /** The connections of the runs that were attended one by one. */
  public Set<String> connections() {
    return Set.copyOf(connectionByRun.values());
  }

  public boolean attends(OpenRun run) {
    return engine.has(run) && takesJobsOf(run.id());
  }

  boolean takesJobsOf(@Nullable String runId) {
    return everyRun || (runId == null ? calledRuns : connectionByRun.containsKey(runId));
  }
}
