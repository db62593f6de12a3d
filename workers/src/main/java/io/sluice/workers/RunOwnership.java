package io.sluice.workers;

import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.gateway.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which runs this process takes jobs for, and whether anyone does for the others. */
public final class RunOwnership {
  /** How often a process renews the heartbeat of the runs that it attends. */
  public static final Duration BEAT = Duration.ofSeconds(1);

  private static final Duration SILENCE = BEAT.multipliedBy(5);

  /** A heartbeat this old is not waited for, however far the machines' clocks are apart. */
  private static final Duration LONG_DEAD = Duration.ofMinutes(10);

  private final String engineId;
  private final boolean embedded;
  private final boolean everyRun;
  private final Map<String, String> connectionByRun = new ConcurrentHashMap<>();
  private volatile boolean calledRuns;

  /**
   * @param embedded whether the engine is in this process, so that no other can attend its runs
   * @param everyRun false for a command that works only on the runs that it starts or resumes
   */
  public RunOwnership(String engineId, boolean embedded, boolean everyRun) {
    this.engineId = engineId;
    this.embedded = embedded;
    this.everyRun = everyRun;
  }

  public String engineId() {
    return engineId;
  }

  public boolean embedded() {
    return embedded;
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

  public boolean isInThisEngine(OpenRun run) {
    return run.engineId().equals(engineId);
  }

  public boolean attends(OpenRun run) {
    return isInThisEngine(run) && takesJobsOf(run.id());
  }

  /**
   * Whether the run goes on by itself. For a run of another process it waits a few seconds, if it
   * must, for the next heartbeat.
   */
  public boolean isUnderWay(Database database, OpenRun run) {
    if (run.run().status() != Status.RUNNING) {
      return false;
    }
    if (attends(run)) {
      return true;
    }
    if ((embedded && isInThisEngine(run))
        || run.heartbeat().plus(LONG_DEAD).isBefore(Instant.now())) {
      return false;
    }
    Instant deadline = Instant.now().plus(SILENCE);
    while (Instant.now().isBefore(deadline)) {
      Pause.of(BEAT.dividedBy(10));
      if (database
          .read(session -> OpenRun.find(session, run.id()))
          .map(now -> !now.heartbeat().equals(run.heartbeat()))
          .orElse(true)) {
        return true;
      }
    }
    return false;
  }

  /** Says why a run that is not under way stands still. */
  public static String standstill(OpenRun run) {
    return "Run %s of '%s' %s"
        .formatted(
            run.id(),
            run.run().mapping(),
            run.run().status() == Status.SUSPENDED ? "is suspended" : "was interrupted");
  }

  /** Says how to get it going. */
  public static String remedy(OpenRun run) {
    return "Carry it on with `sluice resume %s`, or end it with `sluice abort %s`"
        .formatted(run.id(), run.id());
  }

  boolean takesJobsOf(@Nullable String runId) {
    return everyRun || (runId == null ? calledRuns : connectionByRun.containsKey(runId));
  }
}
