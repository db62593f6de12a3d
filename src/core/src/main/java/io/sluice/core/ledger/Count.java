package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import java.util.Locale;

/** What a step counts, in the order in which it is shown. */
@PublicApi
public enum Count {
  READ,
  RECYCLED,
  FILTERED,
  INSERTED,
  UPDATED,
  UNCHANGED,
  DELETED,
  REJECTED,
  HELD,
  SUPERSEDED,
  CLEARED;

  /** The count's name in JSON and FEEL. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its column in the audit trail. */
  public String column() {
    return "rows_" + label();
  }
}
