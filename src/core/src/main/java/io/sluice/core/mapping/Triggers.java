package io.sluice.core.mapping;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * What starts runs under {@code sluice serve}.
 *
 * @param schedule a cron expression as typed, of five or six fields
 * @param file a glob, relative to the project folder
 */
public record Triggers(
    @Nullable String schedule,
    @Nullable ZoneId timezone,
    @Nullable String message,
    @Nullable String file) {
  public static final Triggers NONE = new Triggers(null, null, null, null);

  /** The schedule's zone, in which runs have their day. */
  public ZoneId zone() {
    return timezone == null ? ZoneOffset.UTC : timezone;
  }

  public LocalDate dayAt(Instant moment) {
    return LocalDate.ofInstant(moment, zone());
  }
}
