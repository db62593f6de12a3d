package io.sluice.core.ledger;

import io.sluice.core.database.Session;
import java.time.LocalDateTime;
import java.util.Optional;

/** Since when a mapping has gone without a run that loaded. */
public record Silence(Session session, String mapping) {
  /**
   * The end of its last success, else the start of its first run, else when this was first asked.
   */
  public LocalDateTime since() {
    return known()
        .orElseGet(
            () -> {
              LocalDateTime now = session.database().now();
              session.execute(
                  "insert into %s (mapping, since) values (?, ?)".formatted(awaited()),
                  mapping,
                  now);
              return now;
            });
  }

  /** As {@link #since}, but it writes nothing. */
  public Optional<LocalDateTime> known() {
    String runs = session.database().work("run_log");
    return time("select ended_at from %s where mapping = ? and mode = 'run' and status in ('success', 'warning') order by started_at desc limit 1"
            .formatted(runs))
        .or(
            () ->
                time(
                    "select started_at from %s where mapping = ? and mode = 'run' order by started_at limit 1"
                        .formatted(runs)))
        .or(() -> time("select since from %s where mapping = ?".formatted(awaited())));
  }

  private String awaited() {
    return session.database().work("awaited_mappings");
  }

  private Optional<LocalDateTime> time(String query) {
    return session.first(query, row -> row.getObject(1, LocalDateTime.class), mapping);
  }
}
