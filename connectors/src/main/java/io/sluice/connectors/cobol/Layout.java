package io.sluice.connectors.cobol;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Where a record has its columns.
 *
 * @param depth how many nested tables give rows; 0 where a record is a row
 * @param usages those that its fields have
 * @param shifts whether anything follows a table of varying length
 */
record Layout(Part record, List<Column> columns, int depth, Set<Usage> usages, boolean shifts) {
  static final int MOST_BYTES = 1_000_000;

  /** The column that numbers the records. */
  static final int RECORD_INDEX = 0;

  /**
   * A column.
   *
   * @param depth how many of the tables that give rows lie around it
   */
  record Column(String name, int depth, boolean isNumber) {
    Column named(String newName) {
      return new Column(newName, depth, isNumber);
    }
  }

  boolean isAllText() {
    return Set.of(Usage.DISPLAY).containsAll(usages);
  }

  boolean hasFloats() {
    return usages.contains(Usage.FLOAT) || usages.contains(Usage.DOUBLE);
  }

  static CopybookException tooLong(int line) {
    return new CopybookException(
        line,
        String.format(
            Locale.ROOT, "the record is longer than the limit of %,d bytes.", MOST_BYTES));
  }
}
