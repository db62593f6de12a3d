package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.ShapeBuilder;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one table's shape from {@code information_schema} and the table's definition. */
final class MariaDbTableReader {
  private static final String TABLE =
      """
      select t.table_schema, t.table_name, t.table_type, t.engine, e.transactions = 'YES',
        t.create_options like '%partitioned%'
      from information_schema.tables t left join information_schema.engines e on e.engine = t.engine
      where t.table_schema = ? and t.table_name = ?""";

  private static final String COLUMNS =
      """
      select column_name, column_type, collation_name, is_nullable = 'YES', column_default, extra
      from information_schema.columns where table_schema = ? and table_name = ?
      order by ordinal_position""";

  private static final String CHILDREN =
      """
      select distinct table_schema, table_name from information_schema.key_column_usage
      where referenced_table_schema = ? and referenced_table_name = ? order by 1, 2""";

  private static final String TRIGGERS =
      "information_schema.triggers where event_object_schema = ? and event_object_table = ?";

  private static final Pattern LITERAL = Pattern.compile("(?s)[bxX]?'.*'|-?[0-9][0-9.e+-]*|0x\\w+");

  private static final String VARYING_DEFAULT = "DEFAULT_GENERATED";

  private final Session session;
  private final Product product;
  private final MariaDbConversions conversions;

  private record Found(ShapeBuilder shape, boolean isView) {}

  MariaDbTableReader(Session session, Product product, MariaDbConversions conversions) {
    this.product = product;
    this.session = session;
    this.conversions = conversions;
  }

  /** Without a schema, the table is looked for in the connection's own. */
  Optional<TableShape> read(@Nullable String schema, String name) {
    return Optional.ofNullable(schema)
        .or(() -> session.first("select database()", row -> row.getString(1)))
        .flatMap(found -> session.first(TABLE, MariaDbTableReader::table, found, name))
        .map(this::complete);
  }

  private static Found table(ResultSet row) throws SQLException {
    ShapeBuilder shape = new ShapeBuilder(new TableName(row.getString(1), row.getString(2)));
    boolean isView = row.getString(3).contains("VIEW");
    if (isView) {
      shape.notATable("a view");
    } else if (!row.getBoolean(5)) {
      shape.unwritable(
          "%1$s has the engine %2$s, which cannot undo a load that fails. Run: alter table %1$s engine = InnoDB"
              .formatted(shape.name(), row.getString(4)));
    }
    shape.hiddenRules(row.getBoolean(6));
    return new Found(shape, isView);
  }

  private TableShape complete(Found table) {
    ShapeBuilder shape = table.shape();
    TableName name = shape.name();
    TableDefinition definition = table.isView() ? null : TableDefinition.read(session, name);
    Set<String> json = definition == null ? Set.of() : definition.jsonColumns();
    session.forEach(COLUMNS, row -> addColumn(shape, row, json), name.schema(), name.name());
    if (definition == null) {
      return shape.build();
    }
    shape.hiddenRules(session.exists(TRIGGERS, name.schema(), name.name()));
    definition.describe(shape);
    List<TableName> children =
        session.list(
            CHILDREN,
            row -> new TableName(row.getString(1), row.getString(2)),
            name.schema(),
            name.name());
    for (TableName child : children) {
      if (!child.equals(name)) {
        TableDefinition.read(session, child).foreignKeys().forEach(shape::foreignKey);
      }
    }
    return shape.build();
  }

  private void addColumn(ShapeBuilder shape, ResultSet row, Set<String> json) throws SQLException {
    String collation = row.getString(3);
    SqlType type =
        collation == null
            ? MariaDbTypes.of(row.getString(2))
            : MariaDbTypes.of(
                row.getString(2) + (json.contains(row.getString(1)) ? MariaDbTypes.JSON_MARK : ""),
                collation);
    String defaultSql = defaultSql(row.getString(5), row.getString(6), type);
    shape.column(
        row.getString(1),
        type,
        row.getBoolean(4),
        fill(defaultSql, row.getString(6)),
        conversions.cast(defaultSql, type));
  }

  /** MySQL shows a constant without its quotes, but for bits and bytes. */
  private String defaultSql(@Nullable String shown, String extra, SqlType type) {
    if (shown == null) {
      return "NULL";
    }
    boolean isBare =
        product == Product.MYSQL
            && !extra.contains(VARYING_DEFAULT)
            && !(shown.startsWith("0x") && type.kind() == SqlType.Kind.BINARY)
            && !MariaDbTypes.family(type).equals("bit");
    return isBare ? "'" + shown.replace("\\", "\\\\").replace("'", "''") + "'" : shown;
  }

  private static Fill fill(String defaultSql, String extra) {
    if (extra.contains(VARYING_DEFAULT)) {
      return Fill.VARYING;
    }
    if (extra.contains("GENERATED")) {
      return Fill.COMPUTED;
    }
    if (extra.contains("auto_increment") || defaultSql.startsWith("nextval(")) {
      return Fill.IDENTITY;
    }
    if (defaultSql.equals("NULL")) {
      return Fill.NULL;
    }
    return LITERAL.matcher(defaultSql).matches() ? Fill.CONSTANT : Fill.VARYING;
  }
}
