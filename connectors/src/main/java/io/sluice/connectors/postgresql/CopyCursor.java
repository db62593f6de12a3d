package io.sluice.connectors.postgresql;

import io.sluice.core.database.TextCursor;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads through COPY, which sends one row at a time. A JDBC cursor holds a whole fetch. */
final class CopyCursor implements TextCursor {
  // As with a cursor, the reader's pace does not count against a time limit, and rows keep the
  // order of a scan.
  private static final String AS_A_CURSOR =
      "set local statement_timeout = 0; set local max_parallel_workers_per_gather = 0";

  private final Connection connection;
  private final PGConnection driver;
  private final String query;
  private @Nullable CopyOut copy;

  CopyCursor(Connection connection, String query) throws SQLException {
    this.connection = connection;
    this.driver = connection.unwrap(PGConnection.class);
    this.query = query;
  }

  @Override
  public @Nullable List<@Nullable String> next() throws SQLException {
    if (copy == null) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(AS_A_CURSOR);
      }
      copy = driver.getCopyAPI().copyOut("copy (" + query + "\n) to stdout");
    }
    byte[] line = copy.readFromCopy();
    return line == null ? null : fields(line);
  }

  /** Undoes the escapes in place. In UTF-8 no other character holds a tab or a backslash. */
  private static List<@Nullable String> fields(byte[] line) {
    List<@Nullable String> fields = new ArrayList<>();
    int length = 0;
    boolean isNull = false;
    for (int i = 0; i < line.length; i++) {
      byte next = line[i];
      if (next == '\t' || next == '\n') {
        fields.add(isNull ? null : new String(line, 0, length, StandardCharsets.UTF_8));
        length = 0;
        isNull = false;
      } else if (next != '\\') {
        line[length++] = next;
      } else if (line[++i] == 'N') {
        isNull = true;
      } else {
        line[length++] = unescaped(line[i]);
      }
    }
    return fields;
  }

  private static byte unescaped(byte letter) {
    return switch (letter) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> letter;
    };
  }

  @Override
  public void cancel() throws SQLException {
    driver.cancelQuery();
  }

  /** A COPY cannot be left half-read on a connection that goes on. */
  @Override
  public void close() throws SQLException {
    if (copy != null && copy.isActive()) {
      connection.abort(Runnable::run);
    }
  }
}
