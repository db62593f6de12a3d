package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.Messages;
import io.sluice.core.database.Failure;
import io.sluice.core.database.FailureClassifier;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

final class SqliteFailures implements FailureClassifier {
  private static final Pattern FRAME = Pattern.compile("^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$");
  private static final Pattern CLOSED = Pattern.compile("(?i)connection (is )?closed$");

  /** Errors that a row's values cause, but that have the code of any other. */
  private static final Pattern OF_A_ROW =
      Pattern.compile("integer overflow|malformed JSON|" + Functions.CANNOT_CAST);

  @Override
  public Failure classify(SQLException exception) {
    if (!(exception instanceof SQLiteException sqlite)) {
      // Neither the driver nor the pool gives a state for a connection that is closed.
      return exception.getSQLState() == null && !CLOSED.matcher(message(exception)).find()
          ? Failure.STATEMENT
          : Failure.CONNECTION;
    }
    return switch (sqlite.getResultCode()) {
      case SQLITE_CONSTRAINT_PRIMARYKEY,
          SQLITE_CONSTRAINT_UNIQUE,
          SQLITE_CONSTRAINT_FOREIGNKEY,
          SQLITE_CONSTRAINT_ROWID ->
          Failure.KEY_VIOLATION;
      default -> byFamily(sqlite);
    };
  }

  @Override
  public String message(SQLException exception) {
    return FRAME.matcher(Messages.tidy(exception.getMessage())).replaceFirst("$1");
  }

  private Failure byFamily(SQLiteException exception) {
    return switch (SQLiteErrorCode.getErrorCode(exception.getErrorCode())) {
      case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> Failure.ROW;
      case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_NOMEM, SQLITE_FULL, SQLITE_IOERR, SQLITE_INTERRUPT ->
          Failure.PASSING;
      case SQLITE_CANTOPEN, SQLITE_NOTADB -> Failure.CONNECTION;
      default -> OF_A_ROW.matcher(message(exception)).lookingAt() ? Failure.ROW : Failure.STATEMENT;
    };
  }
}
