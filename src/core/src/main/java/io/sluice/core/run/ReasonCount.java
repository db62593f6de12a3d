package io.sluice.core.run;

import io.sluice.api.PublicApi;

/** How many of a step's rows one check rejected in a run. */
@PublicApi
public record ReasonCount(String step, String kind, String check, long rows) {}
