package io.sluice.core.database;

import java.util.List;
import java.util.OptionalLong;

/**
 * Writes a target within the session's transaction, which it never commits. {@code rows} is a query
 * whose columns have the names and types of the target's. Each write returns its row count.
 */
public interface TargetWriter {

  /** Deletes every row, so that other sessions see the old rows until the commit. */
  long clear(Session session, TableShape target);

  /**
   * Inserts the rows in the query's order, explicit identity values included.
   *
   * @param columns the query's columns, in its order
   */
  long insert(Session session, TableShape target, List<String> columns, String rows);

  /**
   * As {@link #insert}, and copies the rows as they then stand, where one statement can do both.
   * Otherwise it does nothing, and is empty.
   *
   * @param copy an insert, up to and including the {@code from} of its query
   */
  default OptionalLong insertAndCopy(
      Session session, TableShape target, List<String> columns, String rows, String copy) {
    return OptionalLong.empty();
  }

  /** The same for {@link #update}. */
  default OptionalLong updateAndCopy(
      Session session,
      TableShape target,
      List<String> key,
      List<String> columns,
      String rows,
      String copy) {
    return OptionalLong.empty();
  }

  /**
   * Keeps other writers, where there can be any, from at least the rows that meet a condition,
   * until the transaction ends.
   */
  default void lock(Session session, TableShape target, String condition) {}

  /** Sets {@code columns} in the target rows that have the key of one of the rows. */
  long update(
      Session session, TableShape target, List<String> key, List<String> columns, String rows);

  /** Deletes the target rows that have the key of one of the rows. */
  long delete(Session session, TableShape target, List<String> key, String rows);

  /** Makes deferred constraints fail now, where the commit would; they stay deferred after. */
  void checkDeferredConstraints(Session session);

  /**
   * Locks the target and drops its foreign keys, self-references aside. Needs {@link
   * Dialect.Capability#BULK}.
   *
   * @return what adds them again exactly as they were, validating the rows
   */
  Runnable suspendForeignKeys(Session session, TableShape target);

  /** Whether an identity column's next value is not beyond the highest value in the column. */
  boolean sequenceIsBehind(Session session, TableShape target, String column);
}
