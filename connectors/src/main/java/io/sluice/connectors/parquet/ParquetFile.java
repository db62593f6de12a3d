package io.sluice.connectors.parquet;

import io.sluice.connectors.duckdb.ChunkCursor;
import io.sluice.core.database.TextCursor;
import io.sluice.core.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.duckdb.DuckDBDriver;

/** A Parquet file, read through a DuckDB of its own that lives in memory. */
final class ParquetFile implements Closeable {
  // Without the option, a folder named like year=2024 would add or replace a column.
  private static final String ROWS = "read_parquet(?, hive_partitioning = false)";

  private final Connection connection;
  private final String pattern;

  /** A column, with its type as DuckDB names it. */
  record Field(String name, String type) {
    boolean isText() {
      return type.equals("VARCHAR");
    }

    private String canonicalText() {
      String column = '"' + name.replace("\"", "\"\"") + '"';
      if (type.endsWith("]") || type.startsWith("STRUCT") || type.startsWith("MAP")) {
        return "cast(to_json(" + column + ") as varchar)";
      }
      return switch (type) {
        case "BLOB" -> "'\\x' || lower(hex(" + column + "))";
        case "TIMESTAMP WITH TIME ZONE" ->
            "cast(make_timestamp(epoch_us(" + column + ")) as varchar) || '+00'";
        // Parquet marks most times of day as UTC, though they have no zone.
        case "TIME WITH TIME ZONE" -> "cast(cast(" + column + " as time) as varchar)";
        default -> "cast(" + column + " as varchar)";
      };
    }
  }

  ParquetFile(SourceFile file) throws IOException {
    // Tells a missing or forbidden file from a damaged one.
    Files.newInputStream(file.location()).close();
    this.pattern = file.location().toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", "1");
    settings.setProperty("memory_limit", "1GB");
    settings.setProperty("temp_directory", "");
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    try {
      this.connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  List<Field> fields() throws SQLException {
    List<Field> fields = new ArrayList<>();
    try (ResultSet columns = query("describe select * from " + ROWS)) {
      while (columns.next()) {
        fields.add(new Field(columns.getString("column_name"), columns.getString("column_type")));
      }
    }
    return fields;
  }

  /** The number of rows, as the file's footer gives it. */
  long rowCount() throws SQLException {
    try (ResultSet count = query("select count(*) from " + ROWS)) {
      count.next();
      return count.getLong(1);
    }
  }

  /** The rows in the file's order, as canonical text. */
  TextCursor rows(List<Field> fields) throws SQLException {
    return new ChunkCursor(
        connection,
        fields.stream()
            .map(Field::canonicalText)
            .collect(Collectors.joining(", ", "select ", " from " + ROWS)),
        pattern);
  }

  /** The statement is closed with the connection. */
  private ResultSet query(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setString(1, pattern);
    return statement.executeQuery();
  }

  static IOException failure(SQLException e) {
    return new IOException(e.getMessage(), e);
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
