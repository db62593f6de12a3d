package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.Mapping;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/** A run whose request has been checked, and which can now be recorded. */
public record RunOpening(Mapping mapping, RunRequest request) {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

  /** Checks the options against the mapping. */
  public static RunOpening of(Database database, Mapping mapping, RunOptions options) {
    if (options.from() != null) {
      mapping.step(options.from());
    }
    if (options.mode().replays()
        && (options.from() != null || options.full() || options.reuse() != null)) {
      throw SluiceException.invalid(
          "A replay reads no source and takes every step, so it has no 'from', 'full' or 'reuse'");
    }
    return new RunOpening(
        mapping,
        new RunRequest(
            options.mode(),
            options.mode().replays()
                ? RunParameters.ofReplay(database, mapping, options.params())
                : RunParameters.all(database, mapping, options.params()),
            options.from(),
            options.full(),
            options.reuse()));
  }

  /** Records the run, and returns its id. */
  public String record(Session session, String engineId, String startedBy) {
    LocalDateTime now = session.database().now();
    String runId = ID_TIME.format(now) + "-" + UUID.randomUUID().toString().substring(0, 8);
    new RunDefinition(runId, mapping.name(), mapping.text(), request).insert(session);
    new RunLog(session, runId).noteStarter(startedBy);
    new RunPlace(session, runId).open(engineId);
    return runId;
  }
}
