package io.sluice.workers.runtime;

import io.sluice.api.PublicApi;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunResult;
import java.util.List;
import java.util.Optional;

/**
 * How a run stands while it is awaited.
 *
 * @param jobs the jobs that it has visited, in order
 */
@PublicApi
public record Progress(RunResult result, List<JobRecord> jobs) {
  /** The job that is at work or waits, if there is one just now. */
  public Optional<JobRecord> currentJob() {
    return jobs.stream().filter(job -> !job.hasEnded()).reduce((earlier, later) -> later);
  }
}
