package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.ShapeBuilder;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's shape from pragmas. CHECKs, collations and an index's SQL exist only as text. */
final class SqliteTableReader {
  private static final Lexicon LEXICON = Lexicon.SQLITE;
  private static final Pattern LITERAL =
      Pattern.compile("(?si)x?'[^']*(''[^']*)*'|[-+]?[0-9.][0-9.e+-]*|true|false");
  private static final String FOREIGN_KEYS =
      """
      select t.name, k.id, k.`from`, p.name, k.on_delete in ('CASCADE', 'SET NULL', 'SET DEFAULT'),
        (select c.name from pragma_table_info(p.name) c where c.name = k.`to` collate nocase or (k.`to` is null and c.pk = k.seq + 1))
      from sqlite_schema t join pragma_foreign_key_list(t.name) k
      join sqlite_schema p on p.type = 'table' and p.name = k.`table` collate nocase
      where t.type = 'table' and ?1 in (t.name, p.name) order by t.name, k.id desc, k.seq""";

  private final Session session;
  private final Conversions conversions;

  private record Stored(String name, String type, String sql) {}

  private record Index(String name, String origin, @Nullable String sql) {}

  private record Part(@Nullable String column, String collation) {}

  private record Link(
      String child, int id, String column, String parent, boolean cascades, String parentColumn) {}

  SqliteTableReader(Session session, Conversions conversions) {
    this.session = session;
    this.conversions = conversions;
  }

  Optional<TableShape> read(String name) {
    return session
        .first(
            "select name, type, sql from sqlite_schema where type in ('table', 'view') and name = ? collate nocase",
            row -> new Stored(row.getString(1), row.getString(2), row.getString(3)),
            name)
        .map(this::shape);
  }

  private TableShape shape(Stored table) {
    ShapeBuilder shape = new ShapeBuilder(new TableName(SqliteSyntax.MAIN, table.name()));
    if (table.type().equals("view") || table.sql().startsWith("CREATE VIRTUAL")) {
      session
          .dialect()
          .catalog()
          .describe(session, "select * from " + quote(table.name()))
          .forEach(column -> shape.column(column.name(), column.type(), true, Fill.NULL, null));
      shape.notATable(table.type().equals("view") ? "a view" : "a virtual table");
      return shape.build();
    }
    List<List<Token>> items = Tokens.bracketedItems(table.sql(), LEXICON);
    List<Index> indexes =
        session.list(
            "select i.name, i.origin, s.sql from pragma_index_list(?) i left join sqlite_schema s on s.name = i.name where i.`unique` order by i.seq desc",
            row -> new Index(row.getString(1), row.getString(2), row.getString(3)),
            table.name());
    // A primary key without an index is the row's own number.
    boolean isNumbered = indexes.stream().noneMatch(index -> index.origin().equals("pk"));
    session.forEach(
        "select name, type, `notnull`, dflt_value, pk, hidden, cid from pragma_table_xinfo(?)",
        row -> addColumn(shape, row, items.get(row.getInt(7)), isNumbered && row.getInt(5) > 0),
        table.name());
    indexes.forEach(index -> shape.uniqueKey(uniqueKey(shape, index), index.origin().equals("pk")));
    items.forEach(item -> addChecks(shape, item));
    addForeignKeys(shape);
    shape.hiddenRules(
        session.exists(
            "sqlite_schema where type = 'trigger' and tbl_name = ? collate nocase", table.name()));
    return shape.build();
  }

  private void addColumn(
      ShapeBuilder shape, ResultSet row, List<Token> definition, boolean isNumber)
      throws SQLException {
    String name = row.getString(1);
    List<Token> words = outsideBrackets(definition);
    int collate =
        IntStream.range(1, words.size())
            .filter(i -> words.get(i - 1).is("collate"))
            .findFirst()
            .orElse(0);
    SqlType type =
        SqliteTypes.collated(
            SqliteTypes.declared(row.getString(2)),
            collate == 0 ? "binary" : words.get(collate).name());
    String constant = Objects.requireNonNullElse(row.getString(4), "null");
    Fill fill = isNumber ? Fill.IDENTITY : row.getInt(6) > 1 ? Fill.COMPUTED : fill(constant);
    // SQLite lets a null into most primary keys, by an oversight that it keeps.
    shape.column(
        name,
        type,
        !row.getBoolean(3) && row.getInt(5) == 0,
        fill,
        conversions.convert(constant, SqliteTypes.ANY, type));
    if (isNumber) {
      shape.uniqueKey(
          new UniqueKey(
              shape.name().name() + "_pkey", List.of(name), List.of(quote(name)), null, false),
          true);
    }
  }

  private static Fill fill(String constant) {
    if (constant.equalsIgnoreCase("null")) {
      return Fill.NULL;
    }
    return LITERAL.matcher(constant).matches() ? Fill.CONSTANT : Fill.VARYING;
  }

  private UniqueKey uniqueKey(ShapeBuilder shape, Index index) {
    List<Part> stored =
        session.list(
            "select name, coll from pragma_index_xinfo(?) where `key` order by seqno",
            row -> new Part(row.getString(1), row.getString(2)),
            index.name());
    String sql = Objects.requireNonNullElse(index.sql(), "");
    List<String> parts = new ArrayList<>();
    for (Part part : stored) {
      String value =
          part.column() != null
              ? quote(part.column())
              : "("
                  + Tokens.join(Tokens.bracketedItems(sql, LEXICON).get(parts.size()))
                      .replaceFirst("(?i)\\s+(asc|desc)$", "")
                  + ")";
      boolean isOwn =
          shape.columns().stream()
              .anyMatch(
                  column ->
                      column.name().equals(part.column())
                          && SqliteTypes.collated(
                                  SqliteTypes.declared(column.type().sql()), part.collation())
                              .sql()
                              .equals(column.type().sql()));
      parts.add(isOwn ? value : byCollation(value, part.collation()));
    }
    List<Token> tokens = SqlText.of(sql, LEXICON).tokens();
    String predicate =
        IntStream.range(0, tokens.size())
            .filter(i -> tokens.get(i).is("where"))
            .mapToObj(i -> Tokens.join(tokens.subList(i + 1, tokens.size())))
            .findFirst()
            .orElse(null);
    List<String> columns =
        Stream.concat(parts.stream(), Stream.ofNullable(predicate))
            .flatMap(part -> Tokens.columnsIn(part, shape.columns(), LEXICON).stream())
            .distinct()
            .toList();
    String name =
        index.origin().equals("c")
            ? index.name()
            : shape.name().name()
                + (index.origin().equals("pk")
                    ? "_pkey"
                    : "_" + String.join("_", columns) + "_key");
    return new UniqueKey(name, columns, parts, predicate, false);
  }

  private static String byCollation(String value, String collation) {
    return switch (collation.toLowerCase(Locale.ROOT)) {
      case "nocase" -> "lower(" + value + ")";
      case "rtrim" -> "rtrim(" + value + ")";
      default -> value;
    };
  }

  private static void addChecks(ShapeBuilder shape, List<Token> item) {
    for (int i = 0; i < item.size(); i++) {
      if (item.get(i).is("check")) {
        String sql =
            new SqlText(
                    Tokens.bracketedItems(Tokens.join(item.subList(i, item.size())), LEXICON)
                        .get(0))
                .nestable()
                .toString();
        List<String> columns = Tokens.columnsIn(sql, shape.columns(), LEXICON);
        List<Token> before = new SqlText(item.subList(0, i)).significant();
        boolean isNamed = before.size() >= 2 && before.get(before.size() - 2).is("constraint");
        String name =
            isNamed
                ? before.get(before.size() - 1).name()
                : shape.name().name() + "_" + String.join("_", columns) + "_check";
        shape.condition(new Condition(name, columns, sql));
      }
    }
  }

  private void addForeignKeys(ShapeBuilder shape) {
    session
        .list(
            FOREIGN_KEYS,
            row ->
                new Link(
                    row.getString(1),
                    row.getInt(2),
                    row.getString(3),
                    row.getString(4),
                    row.getBoolean(5),
                    row.getString(6)),
            shape.name().name())
        .stream()
        .collect(
            Collectors.groupingBy(
                link -> link.id() + link.child(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(links -> shape.foreignKey(foreignKey(links)));
  }

  private static ForeignKey foreignKey(List<Link> links) {
    Link first = links.get(0);
    List<String> columns = links.stream().map(Link::column).toList();
    return new ForeignKey(
        first.child() + "_" + String.join("_", columns) + "_fkey",
        new TableName(SqliteSyntax.MAIN, first.child()),
        columns,
        new TableName(SqliteSyntax.MAIN, first.parent()),
        links.stream().map(Link::parentColumn).toList(),
        first.cascades());
  }

  private static List<Token> outsideBrackets(List<Token> tokens) {
    List<Token> outside = new ArrayList<>();
    int depth = 0;
    for (Token token : new SqlText(tokens).significant()) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0) {
        outside.add(token);
      }
    }
    return outside;
  }

  private String quote(String name) {
    return session.dialect().syntax().quote(name);
  }
}
