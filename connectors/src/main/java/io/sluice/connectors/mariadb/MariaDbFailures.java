package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.Messages;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.database.FailureClassifier;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads MariaDB's error numbers first, because many errors share the SQLSTATE HY000. */
final class MariaDbFailures implements FailureClassifier {
  private static final Pattern CONNECTION_ID = Pattern.compile("^(\\(conn=-?\\d+\\) )+");
  private static final Pattern NO_ROOM =
      Pattern.compile("(?i)(errno|errcode|error):? (28|122|135)\\b");

  @Override
  public Failure classify(SQLException exception) {
    return switch (exception.getErrorCode()) {
      case 1062, 1216, 1217, 1451, 1452, 1586, 1761, 1762 -> Failure.KEY_VIOLATION;
      // A lock timeout, a deadlock, an interrupted statement, and a server that is read-only.
      case 1020, 1205, 1213, 1317, 1836, 1969, 3024, 3058 -> Failure.PASSING;
      // No room on disk or in memory.
      case 3, 1021, 1030, 1037, 1038, 1041, 1114, 1206, 1878, 3675 -> Failure.PASSING;
      case 1045, 1927, 4031 -> Failure.CONNECTION;
      case 1179, 1192, 1568 -> Failure.NEEDS_OWN_TRANSACTION;
      // Too wide a row, a subquery's second row, a cut value, no partition, a trigger's SIGNAL.
      case 1118, 1242, 1265, 1301, 1526, 1643, 1644 -> Failure.ROW;
      // Warnings about a function's argument, which a strict session raises as errors.
      case 1139, 1210, 1300, 1366, 1411, 1977, 4037, 4038, 4039, 4040 -> Failure.ROW;
      // MySQL's: a CHECK, a generated or indexed expression, a geometry, a pattern's argument.
      case 3037, 3105, 3140, 3141, 3616, 3617, 3643, 3751, 3752, 3819, 3854, 3903 -> Failure.ROW;
      // An ambiguous column has the SQLSTATE of a violated constraint.
      case 1052 -> Failure.STATEMENT;
      // A file that cannot be made or written, for whatever reason the system gives.
      case 14, 1004, 1005, 1025, 1026, 1180 ->
          NO_ROOM.matcher(message(exception)).find() ? Failure.PASSING : Failure.STATEMENT;
      default -> byState(exception.getSQLState());
    };
  }

  @Override
  public String message(SQLException exception) {
    return CONNECTION_ID.matcher(Messages.tidy(exception.getMessage())).replaceFirst("");
  }

  private static Failure byState(@Nullable String state) {
    if (state == null || state.startsWith("08")) {
      return Failure.CONNECTION;
    }
    return state.startsWith("22") || state.startsWith("23") ? Failure.ROW : Failure.STATEMENT;
  }

  /** The server's number for a failure; 0 if it has none. */
  static int number(DatabaseException failure) {
    return failure.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
  }
}
