package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import java.util.Locale;

/** How a run or a step stands. Only steps are skipped; only runs are suspended or aborted. */
@PublicApi
public enum Status {
  RUNNING,
  SUSPENDED,
  SKIPPED,
  SUCCESS,
  WARNING,
  ERROR,
  ABORTED;

  /** The status as the audit trail, JSON and FEEL spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Status of(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  public boolean hasEnded() {
    return this != RUNNING && this != SUSPENDED;
  }
}
