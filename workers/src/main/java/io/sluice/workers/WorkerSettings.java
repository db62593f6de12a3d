package io.sluice.workers;

import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import java.time.Duration;

/**
 * How a process works on jobs.
 *
 * @param maxJobs the most jobs at work at once, of all types together; 0 for none
 * @param jobTimeout how long a dead worker keeps a job. A live one renews it ten times as often.
 * @param retryBackoff the wait after a first passing failure; later waits are four times as long
 */
@PublicApi
public record WorkerSettings(int maxJobs, Duration jobTimeout, Duration retryBackoff) {
  /** Each job may need two of a database's connections. */
  public static final int MOST_JOBS = 10;

  public static final WorkerSettings DEFAULT =
      new WorkerSettings(8, Duration.ofSeconds(20), Duration.ofSeconds(1));

  public WorkerSettings {
    if (maxJobs < 0 || maxJobs > MOST_JOBS) {
      throw SluiceException.invalid(
          "max-jobs must be from 0 to %d. For more, start more workers".formatted(MOST_JOBS));
    }
    if (jobTimeout.toSeconds() < 1 || retryBackoff.isNegative()) {
      throw SluiceException.invalid(
          "job-timeout must be at least a second, and retry-backoff cannot be negative");
    }
  }

  /** How long a busy cluster, or one that is still spreading a deployment, is waited for. */
  public Duration patience() {
    return jobTimeout.dividedBy(2);
  }
}
