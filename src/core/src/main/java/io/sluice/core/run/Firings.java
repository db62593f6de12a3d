package io.sluice.core.run;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import java.util.Optional;

/** Remembers what started a mapping's runs, so that each cause starts one, whoever sees it. */
public final class Firings {
  private final Session session;
  private final String mapping;

  private Firings(Session session, String mapping) {
    this.session = session;
    this.mapping = mapping;
  }

  /** Keeps everyone else from the mapping's firings until the transaction ends. */
  public static Firings lock(Session session, String mapping) {
    session.dialect().locks().lock(session, "firings " + mapping);
    return new Firings(session, mapping);
  }

  /** The run that this cause has started. */
  public Optional<String> runOf(String cause) {
    return session.first(
        "select run_id from %s where mapping = ? and firing = ?".formatted(table()),
        row -> row.getString(1),
        mapping,
        hash(cause));
  }

  public void record(String cause, String runId) {
    if (session.execute(
            "update %s set run_id = ? where mapping = ? and firing = ?".formatted(table()),
            runId,
            mapping,
            hash(cause))
        == 0) {
      session.execute(
          "insert into %s (mapping, firing, run_id) values (?, ?, ?)".formatted(table()),
          mapping,
          hash(cause),
          runId);
    }
  }

  private String table() {
    return session.database().work("firings");
  }

  private static String hash(String cause) {
    return Digests.shortHash(cause, 32);
  }
}
