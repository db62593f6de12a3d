package io.sluice.core.database;

import java.util.List;
import java.util.Optional;

/** Reads what the database knows about tables. It never reads their rows. */
public interface Catalog {

  /**
   * Finds a table or view by the name that a user wrote, as SQL would: {@code dw.sales}, {@code
   * Sales} or {@code "Sales Mart"."Order"}. Text that is no name finds nothing.
   */
  Optional<TableShape> find(Session session, String written);

  /** The full name of what {@link #find} finds. */
  default Optional<TableName> nameOf(Session session, String written) {
    return find(session, written).map(TableShape::name);
  }

  /** The names of the columns of what {@link #find} finds. */
  default Optional<List<String>> columnNames(Session session, String written) {
    return find(session, written)
        .map(table -> table.columns().stream().map(TableColumn::name).toList());
  }

  /** The columns that a query would give, without running it. */
  List<Column> describe(Session session, String query);

  /**
   * Whether the statement commits by itself or cannot run in a transaction, so that it cannot share
   * one with the ledger. Where only trying tells, this is false and the failure is {@link
   * Failure#NEEDS_OWN_TRANSACTION}.
   */
  boolean commitsByItself(String statement);

  /** Empty where the database does not show when a row was committed. */
  default Optional<Commits> commits() {
    return Optional.empty();
  }
}
