package io.sluice.workers;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.Traces;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunStepJob;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the engine and the log are told of a fault. The messages of databases, files and checks
 * quote rows, so nothing here is made from a message: only from fixed words, ids and counts.
 */
final class Disclosure {
  private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");

  private Disclosure() {}

  /** The kind of a fault that a job met. */
  static String causeOf(SluiceException fault) {
    return first(fault, DatabaseException.class)
        .map(refusal -> wordsFor(refusal.failure()) + sqlStateOf(refusal))
        .or(
            () ->
                first(fault, IOException.class)
                    .map(unused -> "A file or a server could not be read"))
        .orElse(
            fault.kind() == SluiceException.Kind.TRANSIENT
                ? "A database or another service is away or busy"
                : "The step cannot go on as things stand");
  }

  /** Why a step failed, by the last job that it gave before its staging was dropped. */
  static String causeOf(StepResult step, List<JobRecord> jobs) {
    String phase =
        jobs.stream()
            .filter(job -> job.step().equals(step.name()))
            .map(JobRecord::phase)
            .filter(
                name -> !name.equals(Phase.DROP.label()) && !name.equals(RunControl.SUSPEND_PHASE))
            .reduce("", (earlier, later) -> later);
    long bad = step.counts().of(Count.REJECTED) + step.counts().of(Count.HELD);
    return "Step '%s' failed %s%s"
        .formatted(
            step.name(),
            switch (phase) {
              case "sql" -> "in its SQL or its condition";
              case RunStepJob.PHASE -> "in the mapping that it runs";
              case "stage", "part", "gather" -> "before it had read its source";
              case "trace" -> "by its policy or its limits";
              case "apply" -> "while it wrote its target";
              default -> "while it checked its rows";
            },
            bad == 0 ? "" : ", with " + Plurals.count(bad, "bad row"));
  }

  /** Where the message itself can be read. */
  static String pointerTo(@Nullable String runId) {
    return "`sluice runs %s` and the console have the full message".formatted(runId);
  }

  private static String wordsFor(Failure failure) {
    return switch (failure) {
      case CONNECTION -> "The database cannot be reached, or its connection broke";
      case PASSING ->
          "The database met a deadlock, a lock timeout, a full disk or a lack of memory";
      case KEY_VIOLATION -> "The database refused a row that breaks a unique or foreign key";
      case ROW -> "The database refused a row's values";
      case STATEMENT, NEEDS_OWN_TRANSACTION -> "The database refused a statement";
    };
  }

  private static String sqlStateOf(DatabaseException refusal) {
    return first(refusal, SQLException.class)
        .map(SQLException::getSQLState)
        .filter(SQL_STATE.asMatchPredicate())
        .map(" (SQLSTATE %s)"::formatted)
        .orElse("");
  }

  private static <T> Optional<T> first(Throwable fault, Class<T> type) {
    return Traces.causes(fault).filter(type::isInstance).map(type::cast).findFirst();
  }
}
