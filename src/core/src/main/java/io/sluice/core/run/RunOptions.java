package io.sluice.core.run;

import io.sluice.api.PublicApi;
import io.sluice.core.ledger.RunRequest.Mode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run is asked to do, as a user says it: {@code RunOptions.DEFAULT.withParam("since",
 * "2024-01-01")}.
 *
 * @param params values as text, by the parameter's name
 * @param from the step to start at
 * @param full whether watermarks and {@code once} start anew
 * @param reuse the run whose kept extracts stand in for the sources
 */
@PublicApi
public record RunOptions(
    Mode mode,
    Map<String, String> params,
    @Nullable String from,
    boolean full,
    @Nullable String reuse) {
  public static final RunOptions DEFAULT = new RunOptions(Mode.RUN, Map.of(), null, false, null);

  public RunOptions {
    params = Collections.unmodifiableMap(new LinkedHashMap<>(params));
  }

  public RunOptions withMode(Mode newMode) {
    return new RunOptions(newMode, params, from, full, reuse);
  }

  public RunOptions withParams(Map<String, String> values) {
    Map<String, String> all = new LinkedHashMap<>(params);
    all.putAll(values);
    return new RunOptions(mode, all, from, full, reuse);
  }

  public RunOptions withParam(String name, String value) {
    return withParams(Map.of(name, value));
  }

  public RunOptions withFrom(@Nullable String step) {
    return new RunOptions(mode, params, step, full, reuse);
  }

  public RunOptions withFull(boolean ignoreWatermarks) {
    return new RunOptions(mode, params, from, ignoreWatermarks, reuse);
  }

  public RunOptions withReuse(@Nullable String runId) {
    return new RunOptions(mode, params, from, full, runId);
  }
}
