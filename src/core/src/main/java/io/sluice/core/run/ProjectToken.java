package io.sluice.core.run;

import io.sluice.core.Digests;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;

/**
 * What a cluster knows a work schema by. Two projects may have the same files, and the workers of
 * one may reach its database by different addresses, so it rests in the work schema itself.
 *
 * @param fingerprint a copy of the schema under another name, or in another database, has its own
 * @param claimed whether the engine has been told of it before
 */
public record ProjectToken(String fingerprint, boolean claimed) {

  /** The work schema's token for this engine, made on first use. */
  public static ProjectToken of(Database database, String engineId) {
    return database
        .read(session -> find(session, engineId))
        .orElseGet(() -> database.transaction(session -> create(session, engineId)));
  }

  public static void markClaimed(Database database, String engineId) {
    database.write(
        session ->
            session.execute(
                "update %s set claimed = true where engine_id = ?".formatted(table(session)),
                engineId));
  }

  /** Replaces the token, so that no cluster knows the work schema any more. */
  public static void renew(Database database, String engineId) {
    database.write(
        session ->
            session.execute(
                "update %s set token = ? where engine_id = ?".formatted(table(session)),
                UUID.randomUUID().toString(),
                engineId));
  }

  private static ProjectToken create(Session session, String engineId) {
    session.dialect().locks().lock(session, "project token");
    if (find(session, engineId).isEmpty()) {
      session.execute(
          "insert into %s (engine_id, token, claimed) values (?, ?, false)"
              .formatted(table(session)),
          engineId,
          UUID.randomUUID().toString());
    }
    return find(session, engineId).orElseThrow();
  }

  private static Optional<ProjectToken> find(Session session, String engineId) {
    String place = catalog(session) + " " + table(session);
    return session.first(
        "select token, claimed from %s where engine_id = ?".formatted(table(session)),
        row ->
            new ProjectToken(
                Digests.shortHash(row.getString(1) + " " + place, 32), row.getBoolean(2)),
        engineId);
  }

  private static String catalog(Session session) {
    try {
      return String.valueOf(session.connection().getCatalog());
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private static String table(Session session) {
    return session.database().work("project_tokens");
  }
}
