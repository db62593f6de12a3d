package io.sluice.core.mapping;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A value that SQL reads as {@code :name}.
 *
 * @param type a SQL type name; {@code text} unless declared
 * @param defaultValue as typed; null means that the parameter must be given
 */
public record Parameter(String type, @Nullable String defaultValue) {
  /** Whether its default depends on the day of the run. */
  public boolean followsTheDay() {
    return defaultValue != null && daysBack(defaultValue) >= 0;
  }

  /** A value in which, for a date, {@code today} and {@code yesterday} have become that date. */
  public String on(LocalDate day, String value) {
    return daysBack(value) < 0 ? value : day.minusDays(daysBack(value)).toString();
  }

  private int daysBack(String value) {
    return type.strip().equalsIgnoreCase("date")
        ? List.of("today", "yesterday").indexOf(value.strip().toLowerCase(Locale.ROOT))
        : -1;
  }
}
