package io.sluice.core.input.jdbc;

import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.mapping.TableLister;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists a schema's tables for a step that repeats over them. */
public final class SchemaTables implements TableLister {
  @Override
  public List<Listed> list(
      ConnectionSettings connection,
      @Nullable String schema,
      Path projectFolder,
      ClassLoader plugins) {
    Map<String, TableShape> tables =
        new ForeignDatabase(connection, projectFolder, plugins).tablesIn(schema);
    Map<TableName, String> left = new LinkedHashMap<>();
    tables.forEach((sql, table) -> left.put(table.name(), sql));
    List<Listed> ordered = new ArrayList<>();
    Map<TableName, TableShape> shapes =
        tables.values().stream().collect(Collectors.toMap(TableShape::name, Function.identity()));
    tables.values().forEach(table -> addAfterParents(table.name(), shapes, left, ordered));
    return ordered;
  }

  /** A table is taken off the list before its parents are visited, so a circle of keys ends. */
  private static void addAfterParents(
      TableName table,
      Map<TableName, TableShape> shapes,
      Map<TableName, String> left,
      List<Listed> ordered) {
    String sql = left.remove(table);
    if (sql != null) {
      Objects.requireNonNull(shapes.get(table)).foreignKeys().stream()
          .map(TableShape.ForeignKey::parent)
          .sorted(Comparator.comparing(TableName::name))
          .forEach(parent -> addAfterParents(parent, shapes, left, ordered));
      ordered.add(new Listed(table.name(), sql));
    }
  }
}
