package io.sluice.core.run;

import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run's row in the audit trail.
 *
 * @param connection the connection whose work schema has the run
 * @param message why it is suspended or was aborted, or how {@code pre} or {@code post} failed
 */
@PublicApi
public record RunSummary(
    String id,
    String connection,
    String mapping,
    Mode mode,
    Status status,
    @Nullable String message,
    Instant startedAt,
    @Nullable Instant endedAt) {

  static RunSummary of(Database database, ResultSet row) throws SQLException {
    return new RunSummary(
        row.getString("run_id"),
        database.name(),
        row.getString("mapping"),
        Mode.valueOf(row.getString("mode").toUpperCase(Locale.ROOT)),
        Status.of(row.getString("status")),
        row.getString("message"),
        Objects.requireNonNull(Timestamps.read(row, "started_at")),
        Timestamps.read(row, "ended_at"));
  }

  /** This run as it stands once it is suspended, for when the database cannot say so. */
  @Internal
  public RunSummary suspended(String reason) {
    return new RunSummary(id, connection, mapping, mode, Status.SUSPENDED, reason, startedAt, null);
  }

  /** What Jackson writes for it. */
  @JsonValue
  @Internal
  public RunJson.Head json() {
    return new RunJson.Head(
        id,
        mapping,
        mode.label(),
        status.label(),
        message,
        startedAt.toString(),
        endedAt == null ? null : endedAt.toString());
  }
}
