package io.sluice.connectors.export;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.export.ExportFormat;
import io.sluice.core.mapping.FileTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * Parquet, written by a DuckDB of its own, which holds the texts in a file until they are all
 * there.
 */
public final class ParquetExport implements ExportFormat {
  private static final int MOST_DIGITS = 38;
  private static final int MICROSECONDS = 6;

  @Override
  public FileTarget.Format format() {
    return FileTarget.Format.PARQUET;
  }

  @Override
  public Rows open(Path file, List<Field> fields, FileTarget target) throws IOException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", "1");
    settings.setProperty("memory_limit", "1GB");
    StringJoiner definitions = new StringJoiner(", ", "create table texts (", ")");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      definitions.add("c" + i + " text");
      values.add(
          "%s as \"%s\""
              .formatted(
                  typed("t.c" + i, fields.get(i)), fields.get(i).name().replace("\"", "\"\"")));
    }
    String copy =
        "copy (select %s from texts t) to '%s' (format parquet, row_group_size 50000)"
            .formatted(values, file.toString().replace("'", "''"));
    try {
      Connection connection =
          new DuckDBDriver().connect("jdbc:duckdb:" + file + ".duckdb", settings);
      try {
        execute(connection, definitions.toString());
        return new Texts(
            connection,
            connection.unwrap(DuckDBConnection.class).createAppender("texts"),
            copy,
            target);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  /** A number of unstated or too great a precision stays text, which loses no digit. */
  private static String typed(String text, Field field) {
    SqlType type = field.type();
    if (type.kind() == SqlType.Kind.BINARY) {
      return "unhex(substr(%s, 3))".formatted(text);
    }
    String name =
        switch (type.kind()) {
          case BOOLEAN, DATE, TIME -> type.kind().name();
          case INTEGER ->
              type.size() == 0 || type.size() > Long.SIZE
                  ? "text"
                  : (type.unsigned() ? "u" : "")
                      + (type.size() > Integer.SIZE ? "bigint" : "integer");
          case DECIMAL ->
              type.size() == 0
                      || type.size() > MOST_DIGITS
                      || type.scale() < 0
                      || type.scale() > type.size()
                  ? "text"
                  : "decimal(%s, %s)".formatted(type.size(), type.scale());
          case FLOAT -> type.size() == Float.SIZE ? "float" : "double";
          case TIMESTAMP -> type.scale() > MICROSECONDS ? "timestamp_ns" : "timestamp";
          case TIMESTAMP_WITH_ZONE -> "timestamptz";
          case TEXT, BINARY, OTHER -> field.isJson() ? "json" : "text";
        };
    return "cast(%s as %s)".formatted(text, name);
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private record Texts(
      Connection connection, DuckDBAppender appender, String copy, FileTarget target)
      implements Rows {
    @Override
    public void add(List<@Nullable String> values) throws IOException {
      try {
        appender.beginRow();
        for (String value : values) {
          appender.append(value);
        }
        appender.endRow();
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }

    @Override
    public void finish() {
      try {
        appender.flush();
        execute(connection, copy);
      } catch (SQLException e) {
        throw SluiceException.failed(
            "Cannot write %s: %s. For a value that Parquet cannot hold, give its column the type text under the target's 'types'."
                .formatted(
                    target.path(), String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
      }
    }

    @Override
    public void close() throws IOException {
      try (connection) {
        appender.close();
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }
  }
}
