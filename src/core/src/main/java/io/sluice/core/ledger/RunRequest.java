package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import io.sluice.core.sql.ParameterValue;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run was asked to do.
 *
 * @param parameters every declared parameter, defaults filled in
 * @param from the step to start at
 * @param full whether watermarks and {@code once} start anew
 * @param reuse the run whose kept extracts stand in for the sources
 * @param range of a backfill
 * @param day what {@code today} stands for, as an ISO date; null where nothing can ask
 */
public record RunRequest(
    Mode mode,
    Map<String, ParameterValue> parameters,
    @Nullable String from,
    boolean full,
    @Nullable String reuse,
    @Nullable Range range,
    @Nullable String day) {
  /** The values of a watermark's column from {@code since} on and below {@code until}. */
  public record Range(@Nullable String since, @Nullable String until) {}

  public RunRequest(
      Mode mode,
      Map<String, ParameterValue> parameters,
      @Nullable String from,
      boolean full,
      @Nullable String reuse) {
    this(mode, parameters, from, full, reuse, null, null);
  }

  /** The kinds of run. */
  @PublicApi
  public enum Mode {
    RUN,
    REPLAY,
    DRY_RUN,
    DRY_REPLAY,
    UNDO,
    DRY_UNDO;

    /** Whether it takes another run back, and has no process instance. */
    public boolean undoes() {
      return this == UNDO || this == DRY_UNDO;
    }

    /** Whether it takes the open rows alone, and reads no source. */
    public boolean replays() {
      return this == REPLAY || this == DRY_REPLAY;
    }

    /** Whether it only gives the counts and bad rows. */
    public boolean isDry() {
      return this == DRY_RUN || this == DRY_REPLAY || this == DRY_UNDO;
    }

    /** The same kind of run, as a dry one. */
    public Mode dry() {
      return undoes() ? DRY_UNDO : replays() ? DRY_REPLAY : DRY_RUN;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
