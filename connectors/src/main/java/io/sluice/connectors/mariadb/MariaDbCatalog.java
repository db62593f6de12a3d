package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Catalog;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Token;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

final class MariaDbCatalog implements Catalog {
  /** A procedure or a prepared statement may commit, and nothing tells whether it did. */
  private static final Set<String> OWN_TRANSACTION =
      Set.of(
          "alter",
          "analyze",
          "begin",
          "call",
          "check",
          "commit",
          "create",
          "drop",
          "execute",
          "flush",
          "grant",
          "lock",
          "optimize",
          "rename",
          "repair",
          "revoke",
          "rollback",
          "start",
          "truncate",
          "unlock",
          "xa");

  private static final int LONGEST_VARCHAR = 16_000;

  private final MariaDbSyntax syntax;
  private final MariaDbConversions conversions;

  MariaDbCatalog(MariaDbSyntax syntax, MariaDbConversions conversions) {
    this.syntax = syntax;
    this.conversions = conversions;
  }

  @Override
  public Optional<TableShape> find(Session session, String written) {
    Lexicon quotes = written.contains("`") ? syntax.lexicon() : Lexicon.STANDARD;
    List<String> parts = Tokens.nameParts(written, quotes).stream().map(Token::name).toList();
    if (parts.isEmpty() || parts.size() > 2) {
      return Optional.empty();
    }
    return new MariaDbTableReader(session, syntax.product(), conversions)
        .read(parts.size() == 2 ? parts.get(0) : null, parts.get(parts.size() - 1));
  }

  @Override
  public List<Column> describe(Session session, String query) {
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    try (Statement statement = session.connection().createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet none =
          statement.executeQuery("select * from (%s) q limit 0".formatted(query))) {
        ResultSetMetaData columns = none.getMetaData();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          names.add(columns.getColumnLabel(i));
          types.add(columnType(columns, i));
        }
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
    List<String> texts =
        IntStream.range(0, names.size())
            .filter(i -> types.get(i).matches("(var)?char.*|longtext"))
            .mapToObj(names::get)
            .toList();
    Map<String, String> collations = collations(session, query, texts);
    List<Column> described = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String collation = collations.get(names.get(i));
      String type = types.get(i);
      described.add(
          new Column(
              names.get(i),
              collation == null ? MariaDbTypes.of(type) : MariaDbTypes.of(type, collation)));
    }
    return described;
  }

  @Override
  public boolean commitsByItself(String statement) {
    return Tokens.statements(statement, syntax.lexicon()).stream()
        .filter(tokens -> tokens.stream().limit(4).noneMatch(token -> token.is("temporary")))
        .anyMatch(
            tokens ->
                Tokens.startsWithAny(tokens, OWN_TRANSACTION) || Tokens.has(tokens, "autocommit"));
  }

  /** The driver sees only the connection's collation. An aggregate gives a row without reading. */
  private Map<String, String> collations(Session session, String query, List<String> columns) {
    Map<String, String> collations = new HashMap<>();
    if (!columns.isEmpty()) {
      String asked =
          columns.stream()
              .map(column -> "collation(max(%s))".formatted(syntax.quote(column)))
              .collect(Collectors.joining(", "));
      session.forEach(
          "select %s from (%s) q where false".formatted(asked, query),
          row -> {
            for (int i = 0; i < columns.size(); i++) {
              String collation = row.getString(i + 1);
              // That of a bare null.
              collations.put(
                  columns.get(i),
                  collation.equals("binary") ? syntax.product().exactCollation() : collation);
            }
          });
    }
    return collations;
  }

  /** A result's column, as a table's catalog would spell its type. */
  private String columnType(ResultSetMetaData columns, int column) throws SQLException {
    String name =
        columns.getColumnTypeName(column).toLowerCase(Locale.ROOT).replace(" unsigned", "");
    String sign = columns.isSigned(column) ? "" : " unsigned";
    int size = columns.getPrecision(column);
    int scale = columns.getScale(column);
    boolean sized = size > 0 && size <= LONGEST_VARCHAR;
    return switch (name) {
      case "boolean" -> "tinyint(1)";
      case "tinyint", "smallint", "mediumint", "integer", "bigint", "float", "double" ->
          name + sign;
      case "decimal" ->
          "decimal(%s,%s)%s"
              .formatted(Math.min(Math.max(size, scale), MariaDbTypes.MOST_DIGITS), scale, sign);
      case "time", "datetime", "timestamp" -> name + "(" + Math.min(scale, 6) + ")";
      case "bit" -> "bit(" + size + ")";
      case "char", "varchar" -> sized ? "varchar(" + size + ")" : "longtext";
      case "binary", "varbinary" -> sized ? "varbinary(" + size + ")" : "longblob";
      case "tinytext", "text", "mediumtext", "null" -> "longtext";
      case "json" -> syntax.product() == Product.MYSQL ? name : "longtext";
      case "tinyblob", "blob", "mediumblob" -> "longblob";
      default -> name;
    };
  }
}
