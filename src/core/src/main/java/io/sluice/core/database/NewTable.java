package io.sluice.core.database;

import java.util.List;
import java.util.Set;

/**
 * A table that is yet to be made.
 *
 * @param mandatory the columns that take no null
 * @param primaryKey empty for none
 */
public record NewTable(
    TableName name,
    List<Column> columns,
    Set<String> mandatory,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    List<Reference> references) {

  /** A foreign key. */
  public record Reference(List<String> columns, TableName parent, List<String> parentColumns) {}
}
