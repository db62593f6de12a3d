package io.sluice.core.ledger;

import io.sluice.core.database.Session;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is to be told to others. An entry commits with its cause, and is sent at least once. */
public record Outbox(Session session) {
  /** How long an entry is tried, and then kept, so that its cause is not told again. */
  public static final Duration LIFE = Duration.ofDays(7);

  private static final int MOST_AT_ONCE = 200;

  /**
   * One message for one destination.
   *
   * @param subject the run or mapping that it is about
   * @param failure why the last try failed
   */
  public record Entry(
      String id,
      String destination,
      String kind,
      String subject,
      String body,
      LocalDateTime storedAt,
      long tries,
      LocalDateTime dueAt,
      @Nullable String failure) {}

  public boolean has(String id, String destination) {
    return session.exists(table() + " where id = ? and destination = ?", id, destination);
  }

  /** Adds a message, unless its id is known. */
  public void add(String id, String destination, String kind, String subject, String body) {
    if (!has(id, destination)) {
      LocalDateTime now = session.database().now();
      session.execute(
          "insert into %s (id, destination, kind, subject, body, stored_at, tries, due_at) values (?, ?, ?, ?, ?, ?, 0, ?)"
              .formatted(table()),
          id,
          destination,
          kind,
          subject,
          body,
          now,
          now);
    }
  }

  /** Keeps what later messages are made from, in place of what was kept under its id. */
  public void keep(String id, String destination, String kind, String subject, String body) {
    session.execute(
        "delete from %s where id = ? and destination = ?".formatted(table()), id, destination);
    add(id, destination, kind, subject, body);
    close(id, destination);
  }

  /** The bodies about a run or mapping, oldest first. */
  public List<String> bodies(String subject, String destination, String kind) {
    return session.list(
        "select body from %s where subject = ? and destination = ? and kind = ? order by stored_at"
            .formatted(table()),
        row -> row.getString(1),
        subject,
        destination,
        kind);
  }

  /** The oldest of a destination's messages that are not yet sent. */
  public List<Entry> waiting(String destination) {
    return session.list(
        "select id, kind, subject, body, stored_at, tries, due_at, failure from %s where closed_at is null and destination = ? order by stored_at, id limit %d"
            .formatted(table(), MOST_AT_ONCE),
        row ->
            new Entry(
                row.getString(1),
                destination,
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getObject(5, LocalDateTime.class),
                row.getLong(6),
                row.getObject(7, LocalDateTime.class),
                row.getString(8)),
        destination);
  }

  /**
   * Takes an entry for one try, unless another process has. If this one dies, it is due again
   * later.
   */
  public boolean claim(Entry entry, Duration patience) {
    return session.execute(
            "update %s set tries = tries + 1, due_at = ? where id = ? and destination = ? and tries = ? and closed_at is null"
                .formatted(table()),
            session.database().now().plus(patience),
            entry.id(),
            entry.destination(),
            entry.tries())
        == 1;
  }

  public void failed(Entry entry, String failure, Duration pause) {
    session.execute(
        "update %s set failure = ?, due_at = ? where id = ? and destination = ?".formatted(table()),
        failure,
        session.database().now().plus(pause),
        entry.id(),
        entry.destination());
  }

  public void close(String id, String destination) {
    session.execute(
        "update %s set closed_at = ? where id = ? and destination = ?".formatted(table()),
        session.database().now(),
        id,
        destination);
  }

  /** Forgets old entries, also those of destinations that are gone. */
  public void purge() {
    session.execute(
        "delete from %s where stored_at < ?".formatted(table()),
        session.database().now().minus(LIFE.multipliedBy(2)));
  }

  private String table() {
    return session.database().work("outbox");
  }
}
