package io.sluice.workers;

import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;

/** The words for a run that is not under way. */
public final class Standstill {
  private Standstill() {}

  /** Says why it stands still. */
  public static String cause(OpenRun run) {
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
}
