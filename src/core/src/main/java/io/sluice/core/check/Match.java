package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import java.util.List;

/** How a step's rows meet those of its target. It is all that the checks know of a strategy. */
public interface Match {
  /** The verdict on the rows that need no attention, and so are never copied. */
  Verdict usual();

  /** Looks at the target, once the rows are mapped, and returns the match to judge them with. */
  default Match prepared(Session session) {
    return this;
  }

  /**
   * One that will do for finding the rows that share the update key, where the database cannot drop
   * the join by itself.
   */
  default Match forKeysAlone() {
    return this;
  }

  /** What joins a row {@code m} of these mapped rows to at most one row of the target. */
  default String join(String mapped) {
    return "";
  }

  /** What the join adds for the rules to read, each with its {@code as}. */
  default List<String> joined() {
    return List.of();
  }

  /** Those of the joined columns that the {@link JudgedRows} keep. */
  default List<String> kept() {
    return List.of();
  }

  /** The {@linkplain Verdict#letter letter} of what the row would do if it were valid. */
  String action();

  /** That a valid row needs attention. */
  default String isNotable() {
    return Sql.FALSE;
  }

  /** A column's value as it would stand in the target, given the one that an insert gives it. */
  default String value(TableColumn column, String inserted) {
    return inserted;
  }

  /** The columns by which a row knows a target row for its own; none if it never does. */
  default List<MappedColumn> identity() {
    return List.of();
  }

  /** Finds the target rows that go because the input lacks them. */
  default Missing findMissing(Session session, Extract extract, Asides asides) {
    return Missing.NONE;
  }

  /** Rejects or acquits rows for the strategy's own reasons, before they bear on each other. */
  default void settle(Session session, JudgedRows delta, Extract extract, EarlierRows earlier) {}

  /** Has the last word on what the accepted rows do. */
  default void conclude(Session session, JudgedRows delta) {}
}
