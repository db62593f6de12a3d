package io.sluice.workers.runtime;

import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.run.RunSummary;

/**
 * Nothing was started, because an interrupted or suspended run must be resumed or aborted first.
 */
@PublicApi
public final class UnfinishedRunException extends SluiceException {
  private static final long serialVersionUID = 1L;

  private final transient RunSummary run;

  UnfinishedRunException(String message, RunSummary run) {
    super(Kind.NEEDS_ATTENTION, message, null);
    this.run = run;
  }

  /** The run that is in the way. */
  public RunSummary run() {
    return run;
  }
}
