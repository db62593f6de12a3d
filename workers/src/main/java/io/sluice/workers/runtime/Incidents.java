package io.sluice.workers.runtime;

import io.sluice.api.PublicApi;
import java.util.Map;

/** Finds incidents where there is no Operate to show them, as on the embedded engine. */
@FunctionalInterface
@PublicApi
public interface Incidents {
  Incidents UNKNOWN = instanceKey -> Map.of();

  /** The open ones of an instance and of all that it has called, as messages by key. */
  Map<Long, String> within(long instanceKey);
}
