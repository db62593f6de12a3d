package io.sluice.core.input.jdbc;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and keys of a database that only a driver knows, from JDBC's metadata. */
record JdbcCatalog(Connection connection) {
  private record Part(
      String key, int position, String column, TableName parent, String parentColumn) {}

  private interface PartReader {
    Part read(ResultSet row) throws SQLException;
  }

  /** In name order. */
  List<TableName> tablesIn(@Nullable String schema) throws SQLException {
    List<TableName> tables = new ArrayList<>();
    String wanted =
        schema != null
            ? schema
            : Objects.requireNonNullElse(
                hasSchemas() ? connection.getSchema() : connection.getCatalog(), "");
    try (ResultSet rows =
        connection
            .getMetaData()
            .getTables(
                hasSchemas() ? connection.getCatalog() : wanted,
                null,
                "%",
                new String[] {"TABLE", "BASE TABLE"})) {
      while (rows.next()) {
        tables.add(table(rows, "TABLE"));
      }
    }
    return tables.stream()
        .filter(table -> table.schema().equalsIgnoreCase(wanted))
        .sorted(Comparator.comparing(TableName::name))
        .toList();
  }

  String quoted(TableName table) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return Stream.of(table.schema(), table.name())
        .filter(part -> !part.isEmpty())
        .map(part -> quote.isEmpty() ? part : quote + part.replace(quote, quote + quote) + quote)
        .collect(Collectors.joining("."));
  }

  /** The table whose name has these parts, in this letter case if there is one. */
  Optional<TableName> find(List<String> parts) throws SQLException {
    String name = parts.get(parts.size() - 1);
    return tablesIn(parts.size() > 1 ? parts.get(parts.size() - 2) : null).stream()
        .filter(table -> table.name().equalsIgnoreCase(name))
        .max(Comparator.comparing(table -> table.name().equals(name)));
  }

  /** A table's keys. Of its columns it has only the names, and whether they take nulls. */
  TableShape keysOf(TableName table) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String catalog = hasSchemas() ? connection.getCatalog() : table.schema();
    String schema = hasSchemas() ? table.schema() : null;
    List<TableColumn> columns = new ArrayList<>();
    try (ResultSet rows = metadata.getColumns(catalog, schema, table.name(), "%")) {
      while (rows.next()) {
        // The names are patterns here.
        if (table(rows, "TABLE").equals(table)) {
          columns.add(
              new TableColumn(
                  rows.getString("COLUMN_NAME"),
                  SqlType.of(SqlType.Kind.OTHER, ""),
                  rows.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
                  TableColumn.Fill.NULL,
                  null));
        }
      }
    }
    List<List<Part>> primary =
        keys(
            metadata.getPrimaryKeys(catalog, schema, table.name()),
            row -> new Part("", row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME"), table, ""));
    Map<String, String> predicates = new HashMap<>();
    List<List<Part>> unique =
        keys(
            metadata.getIndexInfo(catalog, schema, table.name(), true, true),
            row -> {
              Part part =
                  new Part(
                      String.valueOf(row.getString("INDEX_NAME")),
                      row.getInt("ORDINAL_POSITION"),
                      String.valueOf(row.getString("COLUMN_NAME")),
                      table,
                      "");
              Optional.ofNullable(row.getString("FILTER_CONDITION"))
                  .filter(sql -> !sql.isBlank())
                  .ifPresent(sql -> predicates.put(part.key(), sql));
              return part;
            });
    List<List<Part>> foreign =
        keys(
            metadata.getImportedKeys(catalog, schema, table.name()),
            row ->
                new Part(
                    String.valueOf(row.getString("FK_NAME")),
                    row.getInt("KEY_SEQ"),
                    row.getString("FKCOLUMN_NAME"),
                    table(row, "PKTABLE"),
                    row.getString("PKCOLUMN_NAME")));
    return new TableShape(
        table,
        columns,
        primary.stream().flatMap(key -> columnsOf(key).stream()).toList(),
        unique.stream()
            .map(
                key ->
                    new TableShape.UniqueKey(
                        key.get(0).key(),
                        columnsOf(key),
                        columnsOf(key),
                        predicates.get(key.get(0).key()),
                        false))
            .toList(),
        List.of(),
        foreign.stream()
            .map(
                key ->
                    new TableShape.ForeignKey(
                        key.get(0).key(),
                        table,
                        columnsOf(key),
                        key.get(0).parent(),
                        key.stream().map(Part::parentColumn).toList(),
                        false))
            .toList(),
        List.of(),
        false,
        null);
  }

  /** A row at position 0 holds an index's statistics. */
  private static List<List<Part>> keys(ResultSet result, PartReader reader) throws SQLException {
    Map<String, List<Part>> keys = new TreeMap<>();
    try (result) {
      while (result.next()) {
        Part part = reader.read(result);
        if (part.position() > 0) {
          keys.computeIfAbsent(part.key() + " " + part.parent(), key -> new ArrayList<>())
              .add(part);
        }
      }
    }
    return keys.values().stream()
        .map(parts -> parts.stream().sorted(Comparator.comparing(Part::position)).toList())
        .toList();
  }

  private static List<String> columnsOf(List<Part> key) {
    return key.stream().map(Part::column).toList();
  }

  private TableName table(ResultSet row, String prefix) throws SQLException {
    return new TableName(
        Objects.requireNonNullElse(row.getString(prefix + (hasSchemas() ? "_SCHEM" : "_CAT")), ""),
        row.getString(prefix + "_NAME"));
  }

  private boolean hasSchemas() throws SQLException {
    return connection.getMetaData().supportsSchemasInTableDefinitions();
  }
}
