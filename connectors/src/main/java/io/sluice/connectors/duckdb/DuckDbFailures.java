package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.Messages;
import io.sluice.core.database.Failure;
import io.sluice.core.database.FailureClassifier;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DuckDB has no SQLSTATE. Its messages start with the kind of error instead. */
final class DuckDbFailures implements FailureClassifier {
  private static final Pattern WRAPPER =
      Pattern.compile("^.*unsuccessful or closed pending query result\\s+Error: ");

  /** The statement, and the dozens of ways in which an operator can be used. */
  private static final Pattern NOISE =
      Pattern.compile("(?s)\\s+(LINE \\d+:|Candidate functions:\\s+[-+*/%]).*");

  private static final Pattern MEMORY_ADVICE = Pattern.compile("(?s)\\s+Possible solutions:.*");
  private static final String OWN_ADVICE =
      ". These rows need more than DuckDB may use. If the machine has it, end the connection's url in sluice.yaml with ;memory_limit=8GB";
  private static final Pattern KIND = Pattern.compile("([\\w ]+?) Error: ");
  private static final Pattern KEY =
      Pattern.compile(
          "(Constraint|TransactionContext) Error: (Failed to commit: )?"
              + "(Duplicate key|PRIMARY KEY or UNIQUE|Violates foreign key)");
  private static final Pattern PASSING_IO =
      Pattern.compile("No space left|Disk quota|Could not (write|fsync|set lock)");

  @Override
  public Failure classify(SQLException exception) {
    String message = message(exception);
    Matcher kind = KIND.matcher(message);
    if (!kind.lookingAt()) {
      return message.contains("onnection") ? Failure.CONNECTION : Failure.STATEMENT;
    }
    if (KEY.matcher(message).lookingAt()) {
      return Failure.KEY_VIOLATION;
    }
    return switch (kind.group(1)) {
      case "Constraint", "Conversion", "Out of Range", "Invalid Input", "Divide by Zero" ->
          Failure.ROW;
      case "Out of Memory", "INTERRUPT" -> Failure.PASSING;
      case "FATAL", "Connection" -> Failure.CONNECTION;
      case "IO" -> PASSING_IO.matcher(message).find() ? Failure.PASSING : Failure.STATEMENT;
      case "TransactionContext" ->
          message.contains("onflict") || PASSING_IO.matcher(message).find()
              ? Failure.PASSING
              : Failure.STATEMENT;
      default -> Failure.STATEMENT;
    };
  }

  @Override
  public String message(SQLException exception) {
    String message = WRAPPER.matcher(String.valueOf(exception.getMessage())).replaceFirst("");
    // DuckDB's own advice is settings that a user of Sluice cannot make.
    return Messages.tidy(
        MEMORY_ADVICE.matcher(NOISE.matcher(message).replaceFirst("")).replaceFirst(OWN_ADVICE));
  }
}
