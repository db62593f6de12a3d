package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.StandardWorkspace;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Every table is InnoDB's, so that it shares the transaction, and all DDL commits. */
abstract class InnoDbWorkspace extends StandardWorkspace {
  private static final Map<String, String> LASTING_TYPES =
      Map.of("text", "longtext", "timestamp", "datetime(6)");

  /** A row's VARCHARs share 64 KB, at up to four bytes for a character. */
  private static final int ROW_CHARACTERS = 15_000;

  private static final int KEY_CHARACTERS = 200;
  private static final int SEARCHES_FOR_EACH_KEY = 10;
  private static final int FEWEST_KEYS_WORTH_COUNTING = 2_000;

  private final String collation;

  InnoDbWorkspace(MariaDbSyntax syntax, String schema) {
    super(syntax, schema);
    this.collation = syntax.product().exactCollation();
  }

  /**
   * Makes or alters a table, which InnoDB's strict mode would refuse for rows that it may never
   * hold.
   */
  abstract void defineLeniently(Session session, String statement);

  /** Completes a CREATE TABLE that ends with its columns. */
  String withOptions(String statement) {
    return statement + " engine = InnoDB row_format = dynamic collate " + collation;
  }

  @Override
  public List<String> schemaStatements() {
    return List.of(
        "create schema if not exists %s collate %s".formatted(syntax.quote(schema), collation));
  }

  @Override
  public Optional<String> lasting(String statement) {
    SqlText sql = SqlText.of(statement, syntax.lexicon());
    String translated =
        sql.tokens().stream()
            .map(token -> LASTING_TYPES.getOrDefault(token.text(), token.text()))
            .collect(Collectors.joining());
    List<Token> words = sql.significant();
    boolean createsTable = words.get(0).is("create") && words.get(1).is("table");
    return Optional.of(createsTable ? withOptions(translated) : translated);
  }

  @Override
  public void create(
      Session session, TableName table, List<Column> columns, Durability durability) {
    defineLeniently(
        session,
        withOptions("create table " + syntax.table(table) + " " + definitions(storable(columns))));
  }

  /** One statement, since MySQL copies a table that has been altered often. */
  @Override
  public void addColumns(Session session, TableName table, List<Column> columns) {
    defineLeniently(
        session, "alter table %s add %s".formatted(syntax.table(table), definitions(columns)));
  }

  /** CREATE TABLE AS would copy NOT NULL from the source, and commit the rows. */
  @Override
  public long createAs(Session session, TableName table, String query, Durability durability) {
    create(session, table, session.dialect().catalog().describe(session, query), durability);
    return session.execute("insert into " + syntax.table(table) + " " + query);
  }

  @Override
  public long createByHalves(
      Session session, TableName table, String query, long middle, Durability durability) {
    SharedTable shared = SharedTable.toBecome(session, table);
    // This also commits, so that the second connection sees all that the query reads.
    create(
        session, shared.name(), session.dialect().catalog().describe(session, query), durability);
    String insert =
        "insert into %s select * from (%s) sl_half where %s"
            .formatted(syntax.table(shared.name()), query, ROW_NUMBER);
    ToLongFunction<Session> secondHalf =
        any -> {
          prepareForSets(any);
          return any.execute(insert + " > " + middle);
        };
    try (SecondConnection second = new SecondConnection(session, secondHalf)) {
      long rows = session.execute(insert + " <= " + middle);
      rows += second.finish().orElseGet(() -> secondHalf.applyAsLong(session));
      shared.publish();
      return rows;
    }
  }

  /**
   * A limit that cuts nothing has a few keys copied, and indexed in memory. That is sooner than a
   * search of InnoDB's index for each row, or MariaDB's hash join, which copies each row.
   */
  @Override
  public String searchedBy(Session session, String query, long rows) {
    long few = rows / SEARCHES_FOR_EACH_KEY;
    return few >= FEWEST_KEYS_WORTH_COUNTING
            && fitsAKey(session.dialect().catalog().describe(session, query))
            && !session.exists("(%s limit 1 offset %d) surplus".formatted(query, few))
        ? query + " limit " + Long.MAX_VALUE
        : query;
  }

  /** A copy gets no index on long values. */
  private static boolean fitsAKey(List<Column> columns) {
    return columns.stream()
            .map(Column::type)
            .allMatch(
                type -> type.kind().isNumber() || type.kind().hasDate() || characters(type) > 0)
        && charactersInRow(columns, Integer.MAX_VALUE) <= KEY_CHARACTERS;
  }

  /** ANALYZE would commit, and InnoDB counts a table's rows as they are inserted. */
  @Override
  public void analyze(Session session, TableName table) {}

  @Override
  public void index(Session session, TableName table, String column) {
    if (!column.equals(ROW_NUMBER)) {
      session.execute(
          "alter table %s add index (%s)".formatted(syntax.table(table), syntax.quote(column)));
    }
  }

  @Override
  public boolean isNearlySorted(Session session, TableName table, String column) {
    return startsSorted(session, table, column);
  }

  @Override
  protected String tablesQuery() {
    return "select table_name from information_schema.tables where table_schema = ? and table_type = 'BASE TABLE'";
  }

  /** The columns, nullable, with the widest texts kept outside the row if it is too small. */
  private static List<Column> storable(List<Column> columns) {
    int widest = ROW_CHARACTERS;
    while (charactersInRow(columns, widest) > ROW_CHARACTERS) {
      widest /= 2;
    }
    List<Column> stored = new ArrayList<>();
    for (Column column : columns) {
      SqlType type = column.type();
      String sql = type.sql();
      // InnoDB keeps rows by a key anyway. This one lets a few rows be joined without a scan.
      boolean isKey = stored.isEmpty() && column.name().equals(ROW_NUMBER);
      if (characters(type) > widest) {
        sql =
            type.kind() == Kind.TEXT
                ? "longtext collate " + MariaDbTypes.collation(type)
                : "longblob";
      }
      stored.add(
          new Column(
              column.name(), SqlType.of(type.kind(), sql + (isKey ? " primary key" : " null"))));
    }
    return stored;
  }

  private static long charactersInRow(List<Column> columns, int widest) {
    return columns.stream()
        .mapToLong(column -> characters(column.type()))
        .filter(size -> size <= widest)
        .sum();
  }

  private static int characters(SqlType type) {
    return MariaDbTypes.family(type).matches("(var)?(char|binary)") ? type.size() : 0;
  }
}
