package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.Mapping;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** A run whose request has been checked, and which can now be recorded. */
public record RunOpening(Mapping mapping, RunRequest request) {

  /** Checks the options against the mapping. */
  public static RunOpening of(Database database, Mapping mapping, RunOptions options) {
    return of(database, mapping, options, mapping.triggers().dayAt(database.clock().instant()));
  }

  /** The same for a run that belongs to a day: that of its firing, or of the run that calls it. */
  public static RunOpening of(
      Database database, Mapping mapping, RunOptions options, LocalDate day) {
    if (options.mode().undoes()) {
      throw SluiceException.invalid(
          "An undo is started for the run that it takes back, not for a mapping");
    }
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
                ? RunParameters.ofReplay(database, mapping, options.params(), day)
                : RunParameters.all(database, mapping, options.params(), day),
            options.from(),
            options.full(),
            options.reuse(),
            rangeOf(options),
            day.toString()));
  }

  private static RunRequest.@Nullable Range rangeOf(RunOptions options) {
    if (options.since() == null && options.until() == null) {
      return null;
    }
    if (options.mode().replays() || options.full() || options.reuse() != null) {
      throw SluiceException.invalid(
          "'since' and 'until' read a range of the source and leave the watermark alone, so they do not go with a replay, 'full' or 'reuse'");
    }
    return new RunRequest.Range(options.since(), options.until());
  }

  /** Records the run, and returns its id. */
  public String record(Session session, String engineId, String startedBy) {
    String runId = RunDefinition.newId(session.database().now());
    new RunDefinition(runId, mapping.name(), mapping.text(), request).insert(session);
    new RunLog(session, runId).noteStarter(startedBy);
    new RunPlace(session, runId).open(engineId);
    return runId;
  }
}
