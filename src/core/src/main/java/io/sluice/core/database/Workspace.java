package io.sluice.core.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Makes and drops tables in the work schema. On some databases that commits, so callers do it
 * before they write anything that must be atomic, and {@link Locks} outlast it.
 */
public interface Workspace {

  /**
   * Where this is a scratch table's first column, it numbers the rows, and no number comes twice.
   */
  String ROW_NUMBER = "sl_row";

  /** Whether a scratch table's rows must survive a crash of the database. */
  enum Durability {
    FAST,
    LOGGED
  }

  /** The statements that make the work schema itself and the routines that the dialect needs. */
  List<String> schemaStatements();

  /**
   * Turns a statement for Sluice's own lasting tables into this database's. It is standard SQL with
   * the types {@code text} (any length), {@code varchar(n)}, {@code bigint}, {@code integer},
   * {@code boolean} and {@code timestamp} (microseconds, in UTC), and all its text compares
   * exactly. Empty where the statement is of no use here, such as an index on a column store.
   */
  Optional<String> lasting(String statement);

  /**
   * Runs what {@link #lasting} gave. A database that cannot say {@code if not exists} of an index
   * or a column passes over one that is there.
   */
  default void define(Session session, String statement) {
    session.execute(statement);
  }

  /**
   * The statement that lets a new table's rows be updated and deleted while the database publishes
   * its changes, with or without a key. Empty where nothing is needed.
   */
  default Optional<String> publishable(TableName table) {
    return Optional.empty();
  }

  /** Tunes this transaction for statements over many rows. */
  void prepareForSets(Session session);

  /** Refuses a commit whose failure would do more harm than a rollback. */
  default void beforeCommit() throws SQLException {}

  /** Hears of each failure, so that it can make room for the work's next try. */
  default void learnFrom(DatabaseException failure) {}

  /**
   * Keeps a failure from doing further harm, on the connection that met it and before its session
   * gives up its locks.
   */
  default void contain(DatabaseException failure, Connection connection) {}

  /** While this holds, the pool keeps no connection that is not in use. */
  default boolean awaitsReopening() {
    return false;
  }

  /**
   * Undoes what a user's SQL did to the session, such as settings and temporary tables, so that no
   * later work meets it. Call it through {@link Session#atEnd}.
   */
  default void reset(Session session) {
    session.retireConnection();
  }

  /**
   * As {@link #reset}, after queries, inserts, updates and deletes, whose functions may do
   * anything.
   */
  default void resetAfterRowsOnly(Session session) {
    reset(session);
  }

  void create(Session session, TableName table, List<Column> columns, Durability durability);

  /** Adds columns after a scratch table's others. They are null in the rows that it has. */
  default void addColumns(Session session, TableName table, List<Column> columns) {
    Syntax syntax = session.dialect().syntax();
    for (Column column : columns) {
      session.execute(
          "alter table %s add column %s %s"
              .formatted(syntax.table(table), syntax.quote(column.name()), column.type().sql()));
    }
  }

  /** Makes a table from a query, which may start with {@code with}, and returns its row count. */
  long createAs(Session session, TableName table, String query, Durability durability);

  /**
   * As {@link #createAs}, for a copy of all the rows of one table or view.
   *
   * @param query is given the SQL that numbers them from 1
   */
  default long createCopy(
      Session session,
      TableName table,
      TableName source,
      UnaryOperator<String> query,
      Durability durability) {
    return createAs(
        session, table, query.apply(session.dialect().syntax().arrivalNumber()), durability);
  }

  /**
   * As {@link #createAs}, for a query that judges each of many rows by itself, and so may be run in
   * parts. Its first column is {@link #ROW_NUMBER}.
   *
   * @param middle the number of the row that ends the first half
   */
  default long createByHalves(
      Session session, TableName table, String query, long middle, Durability durability) {
    return createAs(session, table, query, durability);
  }

  /**
   * A query of keys, in the form in which a join looks soonest among them for each of so many rows.
   */
  default String searchedBy(Session session, String query, long rows) {
    return query;
  }

  /** Runs statements that group rows of which nearly all differ, where a hash table is wasted. */
  default long groupingBySort(Session session, LongSupplier statements) {
    return statements.getAsLong();
  }

  /**
   * Runs statements that read all the rows of what they join. A planner that expects one row to be
   * left on one side might else read the other side again for each.
   */
  default <T> T joiningWhole(Session session, Supplier<T> statements) {
    return statements.get();
  }

  /** Whether an analyzed scratch table's rows lie in the order of a column, or very nearly. */
  default boolean isNearlySorted(Session session, TableName table, String column) {
    return false;
  }

  /** Runs a query for one number only to see it fail wherever a write of its values would. */
  default void probe(Session session, String query) {
    session.number(query);
  }

  /** Lets the planner know a scratch table that has just been filled. Quick, whatever its size. */
  void analyze(Session session, TableName table);

  /** Speeds up look-ups and ranges on an integer column of a scratch table. */
  void index(Session session, TableName table, String column);

  /** Drops a table, if it exists. */
  void drop(Session session, TableName table);

  /** The work schema's tables whose names start with this text; none if there is no schema. */
  List<TableName> tablesStartingWith(Session session, String prefix);
}
