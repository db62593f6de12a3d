package io.sluice.workers;

import io.sluice.api.PublicApi;
import io.sluice.core.run.RunResult;
import java.time.Duration;

/** Hears what this process's workers do. It is called on their threads, and must be quick. */
@PublicApi
public interface RunListener {
  RunListener NONE = new RunListener() {};

  /** A worker begins a job, on the thread that will do it and answer it. */
  default void jobTaken(String jobType, long jobKey) {}

  /**
   * A worker has finished with a job.
   *
   * @param answer {@code completed}, {@code error}, {@code retry}, {@code incident}, {@code
   *     handed_back} or {@code none}
   */
  default void jobAnswered(String jobType, String answer, Duration took) {}

  /** This process has ended or aborted a run. No other process hears of the same run. */
  default void runEnded(RunResult result) {}
}
