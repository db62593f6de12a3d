package io.sluice.core.run;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.Timestamps;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;

/**
 * How far a mapping's schedule has fired. Its caller has {@linkplain Firings#lock the firings'
 * lock}.
 */
public record ScheduleMark(Session session, String mapping) {

  /** Empty for a schedule that is new, or has changed. */
  public Optional<Instant> firedUntil(String schedule) {
    return session.first(
        "select fired_until from %s where mapping = ? and schedule = ?".formatted(table()),
        row -> Objects.requireNonNull(Timestamps.read(row, "fired_until")),
        mapping,
        schedule);
  }

  public void set(String schedule, Instant firedUntil) {
    forget();
    session.execute(
        "insert into %s (mapping, schedule, fired_until) values (?, ?, ?)".formatted(table()),
        mapping,
        schedule,
        LocalDateTime.ofInstant(firedUntil.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC));
  }

  public void forget() {
    session.execute("delete from %s where mapping = ?".formatted(table()), mapping);
  }

  private String table() {
    return session.database().work("schedule_marks");
  }
}
