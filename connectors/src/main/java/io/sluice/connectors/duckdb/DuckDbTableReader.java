package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.ShapeBuilder;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table's shape from DuckDB's catalog functions. */
final class DuckDbTableReader {
  private static final String THIS_TABLE =
      " where database_name = ? and schema_name = ? and table_name = ?";

  private static final String CONSTRAINTS =
      """
      select constraint_type, constraint_name, table_name, expression,
        constraint_column_names as columns, referenced_table, referenced_column_names
      from duckdb_constraints() where database_name = $1 and schema_name = $2
        and (table_name = $3 or lower(referenced_table) = lower($3))
      order by table_name, constraint_index""";

  private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
  private static final Pattern CALL =
      Pattern.compile("(?i)\\b(?:(?!cast\\b|decimal\\b)\\w+\\(|current_|localtime)");

  private final Session session;
  private final DuckDbSyntax syntax;
  private final ShapeBuilder shape;
  private final @Nullable String definition;

  /** They stay within their schema, and keep their parents' names as they were typed. */
  private final List<ForeignKey> typedKeys = new ArrayList<>();

  /** A view has no {@code definition}. */
  DuckDbTableReader(
      Session session, DuckDbSyntax syntax, TableName name, @Nullable String definition) {
    this.session = session;
    this.syntax = syntax;
    this.shape = new ShapeBuilder(name);
    this.definition = definition;
  }

  TableName name() {
    return shape.name();
  }

  TableShape read() {
    Set<String> generated = generatedColumns();
    forEach(
        "select column_name, data_type, is_nullable, column_default from duckdb_columns()"
            + THIS_TABLE
            + " order by column_index",
        row -> addColumn(row, generated));
    if (definition == null) {
      shape.notATable("a view");
    } else {
      forEach(CONSTRAINTS, this::addConstraint);
      addForeignKeys();
      forEach(
          "select index_name, sql from duckdb_indexes()"
              + THIS_TABLE
              + " and is_unique order by index_name",
          this::addUniqueIndex);
    }
    return shape.build();
  }

  private void forEach(String query, Session.RowConsumer consumer) {
    session.forEach(query, consumer, syntax.catalog(), shape.name().schema(), shape.name().name());
  }

  /** Only the table's definition tells a generated column from one with a default. */
  private Set<String> generatedColumns() {
    return Stream.ofNullable(definition)
        .flatMap(sql -> Tokens.bracketedItems(sql, syntax.lexicon()).stream())
        .filter(item -> Tokens.has(item, "generated") && Tokens.has(item, "always"))
        .flatMap(item -> item.stream().filter(Token::isName).limit(1))
        .map(Token::name)
        .collect(Collectors.toSet());
  }

  private void addColumn(ResultSet row, Set<String> generated) throws SQLException {
    String name = row.getString(1);
    SqlType type = DuckDbTypes.of(row.getString(2));
    String defaultSql = row.getString(4);
    shape.column(
        name,
        type,
        row.getBoolean(3),
        generated.contains(name) ? Fill.COMPUTED : fill(defaultSql),
        "cast(%s as %s)".formatted(defaultSql, type.sql()));
  }

  private static Fill fill(@Nullable String defaultSql) {
    if (defaultSql == null || defaultSql.equals("NULL")) {
      return Fill.NULL;
    }
    String unquoted = QUOTED.matcher(defaultSql).replaceAll("q");
    if (unquoted.matches("nextval\\(q+\\)")) {
      return Fill.IDENTITY;
    }
    return CALL.matcher(unquoted).find() ? Fill.VARYING : Fill.CONSTANT;
  }

  private void addConstraint(ResultSet row) throws SQLException {
    String type = row.getString("constraint_type");
    String name = row.getString("constraint_name");
    String schema = shape.name().schema();
    List<String> columns = ShapeBuilder.texts(row, "columns").stream().distinct().toList();
    switch (type) {
      case "PRIMARY KEY", "UNIQUE" ->
          shape.uniqueKey(
              new UniqueKey(
                  name, columns, columns.stream().map(syntax::quote).toList(), null, false),
              type.equals("PRIMARY KEY"));
      case "CHECK" -> shape.condition(new Condition(name, columns, row.getString("expression")));
      case "FOREIGN KEY" ->
          typedKeys.add(
              new ForeignKey(
                  name,
                  new TableName(schema, row.getString("table_name")),
                  columns,
                  new TableName(schema, row.getString("referenced_table")),
                  ShapeBuilder.texts(row, "referenced_column_names"),
                  false));
      default -> {}
    }
  }

  private void addForeignKeys() {
    if (typedKeys.isEmpty()) {
      return;
    }
    Map<String, List<String>> columnsByTable = new HashMap<>();
    session.forEach(
        "select table_name, column_name from duckdb_columns() where database_name = ? and schema_name = ? and lower(table_name) in (%s)"
            .formatted(
                Sql.list(
                    typedKeys.stream()
                        .map(key -> "lower(%s)".formatted(syntax.text(key.parent().name())))
                        .toList())),
        row ->
            columnsByTable
                .computeIfAbsent(row.getString(1), table -> new ArrayList<>())
                .add(row.getString(2)),
        syntax.catalog(),
        name().schema());
    for (ForeignKey key : typedKeys) {
      String parent = asStored(key.parent().name(), columnsByTable.keySet());
      List<String> columns = columnsByTable.getOrDefault(parent, List.of());
      shape.foreignKey(
          new ForeignKey(
              key.name(),
              key.child(),
              key.columns(),
              new TableName(name().schema(), parent),
              key.parentColumns().stream().map(typed -> asStored(typed, columns)).toList(),
              false));
    }
  }

  private static String asStored(String typed, Collection<String> stored) {
    return stored.contains(typed)
        ? typed
        : stored.stream().filter(typed::equalsIgnoreCase).findFirst().orElse(typed);
  }

  private void addUniqueIndex(ResultSet row) throws SQLException {
    List<String> parts = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (List<Token> item : Tokens.bracketedItems(row.getString(2), syntax.lexicon())) {
      String part = unqualified(item);
      List<String> read = Tokens.columnsIn(part, shape.columns(), syntax.lexicon());
      boolean isColumn = read.size() == 1 && !Tokens.nameParts(part, syntax.lexicon()).isEmpty();
      parts.add(isColumn ? syntax.quote(read.get(0)) : part);
      columns.addAll(read);
      shape.hiddenRules(!isColumn);
    }
    shape.uniqueKey(
        new UniqueKey(row.getString(1), columns.stream().distinct().toList(), parts, null, false),
        false);
  }

  /** An index's part, which DuckDB may print as {@code (sale.id)}, as SQL over plain names. */
  private String unqualified(List<Token> part) {
    List<Token> kept = new ArrayList<>(part);
    for (int i = kept.size() - 2; i >= 0; i--) {
      if (kept.get(i).name().equalsIgnoreCase(shape.name().name()) && kept.get(i + 1).is(".")) {
        kept.subList(i, i + 2).clear();
      }
    }
    List<Token> words = new SqlText(kept).significant();
    return words.size() == 3 && words.get(0).is("(") ? words.get(1).text() : Tokens.join(kept);
  }
}
