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
 * @param since the least value of the watermarks' columns that a backfill loads again
 * @param until the least value above those
 */
@PublicApi
public record RunOptions(
    Mode mode,
    Map<String, String> params,
    @Nullable String from,
    boolean full,
    @Nullable String reuse,
    @Nullable String since,
    @Nullable String until) {
  public static final RunOptions DEFAULT = new RunOptions(Mode.RUN, Map.of(), null, false, null);

  public RunOptions {
    params = Collections.unmodifiableMap(new LinkedHashMap<>(params));
  }

  /** Options with no range. */
  public RunOptions(
      Mode mode,
      Map<String, String> params,
      @Nullable String from,
      boolean full,
      @Nullable String reuse) {
    this(mode, params, from, full, reuse, null, null);
  }

  public RunOptions withMode(Mode newMode) {
    return new RunOptions(newMode, params, from, full, reuse, since, until);
  }

  public RunOptions withParams(Map<String, String> values) {
    Map<String, String> all = new LinkedHashMap<>(params);
    all.putAll(values);
    return new RunOptions(mode, all, from, full, reuse, since, until);
  }

  public RunOptions withParam(String name, String value) {
    return withParams(Map.of(name, value));
  }

  public RunOptions withFrom(@Nullable String step) {
    return new RunOptions(mode, params, step, full, reuse, since, until);
  }

  public RunOptions withFull(boolean ignoreWatermarks) {
    return new RunOptions(mode, params, from, ignoreWatermarks, reuse, since, until);
  }

  public RunOptions withReuse(@Nullable String runId) {
    return new RunOptions(mode, params, from, full, runId, since, until);
  }

  /** A backfill: loads a half-open range again, and leaves the marks alone. Null is an open end. */
  public RunOptions withRange(@Nullable String lowest, @Nullable String above) {
    return new RunOptions(mode, params, from, full, reuse, lowest, above);
  }
}
