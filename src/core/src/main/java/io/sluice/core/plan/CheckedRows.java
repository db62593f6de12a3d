package io.sluice.core.plan;

import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Optional;

/**
 * What the planning of checks needs to know of the rows that they judge. Columns are the table's.
 */
interface CheckedRows {
  /** How the rows stand to those that the table has. */
  enum Standing {
    /** They are those rows. */
    IN_TABLE,
    ADDED,
    /** Each takes the place of the row with its key. */
    MATCHED
  }

  Standing standing();

  /** The columns that tell the rows apart; may be empty. */
  List<String> key();

  /** Whether a row needs a value in each of them, whatever the table allows. */
  boolean needsKey();

  /** Whether rows that share the key must be found, even where the database would refuse them. */
  boolean needsTwins();

  /** The columns in which the rows bring values. */
  List<TableColumn> filled();

  /** The SQL of the value that a row brings; empty if the column is not filled. */
  Optional<String> value(String column);

  /** Whether the table gets that value from every row. */
  boolean isAlwaysWritten(String column);

  /** Whether the column's value is known only once the database has written the row. */
  boolean isUnknown(String column);

  /** Whether that is so for some of the rows. */
  boolean mayBeUnknown(String column);

  /** The input columns to which a reason points. */
  List<String> feeders(List<String> columns);

  /** That a row has a placeholder in one of the columns. */
  default String hasPlaceholder(List<String> columns) {
    return Sql.FALSE;
  }

  /** That the parent to which these columns refer is a row that a lookup awaits. */
  default String awaitsParent(List<String> columns, TableName parent) {
    return Sql.FALSE;
  }

  /** That a rule on these columns judges a row. */
  String judged(List<String> columns);

  /** The same for the key, by which even a row that deletes is judged. */
  String judgedKey(List<String> columns);
}
