package io.sluice.core.database;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Words the statements that make and grow users' tables. It runs none of them. */
public interface Definitions {
  /** The table that a {@code create table} of a name, as a user wrote it, would make. */
  Optional<TableName> nameOf(Session session, String written);

  /**
   * A schema's tables in name order, without views, partitions and Sluice's own.
   *
   * @param schema as a user wrote it; null for the one in which the connection starts
   */
  List<TableName> tablesIn(Session session, @Nullable String schema);

  /** Whether SQL can name a table or column by this word only in quotes. */
  boolean isReserved(Session session, String word);

  /** Whether every table has a hidden column of this name, so that none can be given it. */
  default boolean isSystemColumn(String name) {
    return false;
  }

  /** The limit that a name passes, such as {@code 63 bytes}, if it does. */
  Optional<String> limitPassedBy(String name);

  /** A type for exact numbers of this size, with room for larger ones; text if there is none. */
  SqlType decimal(int wholeDigits, int scale);

  /** The type that a column must have to be part of a key of so many columns. */
  default SqlType inKey(SqlType type, int columns) {
    return type;
  }

  String create(NewTable table);

  /** Adds a column that takes nulls. */
  String add(TableName table, Column column);

  /** Changes a column's type and nothing else about it. Empty where that cannot be done. */
  Optional<String> widen(Session session, TableName table, String column, SqlType type);
}
