package io.sluice.core.ledger;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The job was not done, through no fault of its own. Nothing uncommitted is left of it. */
public final class JobDeclinedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why, and so what the worker does with the job. */
  public enum Cause {
    /** A newer attempt has it: answer nothing. */
    SUPERSEDED,
    /** Its run was aborted or has ended: the process instance should not go on. */
    RUN_ENDED,
    /**
     * Another run is writing the target, or is the one that the step waits for: hand the job back
     * without spending a retry.
     */
    TARGET_BUSY,
    /** Someone asked the run to stop: suspend it. */
    STOP_REQUESTED
  }

  private final Cause reason;
  private final @Nullable String holder;

  public JobDeclinedException(Cause reason, String message) {
    this(reason, message, null);
  }

  JobDeclinedException(Cause reason, String message, @Nullable String holder) {
    super(message);
    this.reason = reason;
    this.holder = holder;
  }

  /** The run that has the lease, when the target is busy. */
  public Optional<String> holder() {
    return Optional.ofNullable(holder);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public Cause reason() {
    return reason;
  }
}
