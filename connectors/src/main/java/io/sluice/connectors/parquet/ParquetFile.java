package io.sluice.connectors.parquet;

import io.sluice.connectors.duckdb.ChunkCursor;
import io.sluice.connectors.text.LocalCopy;
import io.sluice.core.database.TextCursor;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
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

  private static final int SAMPLE_VALUES = 1_000;

  private static final double MOST = 0.5;

  private final LocalCopy copy;
  private final Connection connection;
  private final String pattern;

  /** A column, with its type as DuckDB names it. */
  record Field(String name, String type) {
    /** Whether JSON would have its values as strings. */
    boolean isString() {
      return !type.matches(
          "(?s)BOOLEAN|U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|JSON|(DECIMAL|STRUCT|MAP).*|.*]");
    }

    boolean isText() {
      return type.equals("VARCHAR");
    }

    boolean isBytes() {
      return type.equals("BLOB");
    }

    private String quoted() {
      return '"' + name.replace("\"", "\"\"") + '"';
    }

    private String canonicalText() {
      String column = quoted();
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
    file.open().close();
    this.copy = LocalCopy.of(file);
    this.pattern = copy.path().toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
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
      copy.close();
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

  /** By field, the digits of its widest decimal, however deeply nested; 0 without any. */
  List<Integer> decimalDigits() throws SQLException {
    List<Integer> digits = new ArrayList<>();
    String schema = "select num_children, precision from parquet_schema(?) offset 1";
    try (ResultSet nodes = query(schema)) {
      // The nodes come depth first, so a field ends when none of its descendants is awaited.
      long awaited = 0;
      while (nodes.next()) {
        if (awaited == 0) {
          digits.add(0);
        } else {
          awaited--;
        }
        awaited += nodes.getLong(1);
        int field = digits.size() - 1;
        digits.set(field, Math.max(digits.get(field), nodes.getInt(2)));
      }
    }
    return digits;
  }

  /** Whether most of the first values in a field of bytes are text that could be printed. */
  boolean holdsText(Field field) throws SQLException {
    String share =
        """
        select avg(case when not regexp_matches(try(decode(v)), '[\\x00-\\x08\\x0e-\\x1f]') then 1 else 0 end)
        from (select %1$s as v from %2$s where octet_length(%1$s) > 0 limit %3$d)"""
            .formatted(field.quoted(), ROWS, SAMPLE_VALUES);
    try (ResultSet result = query(share)) {
      result.next();
      return result.getObject(1) == null || result.getDouble(1) > MOST;
    }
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
    try (copy) {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
