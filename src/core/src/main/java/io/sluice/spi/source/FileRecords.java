package io.sluice.spi.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a {@link FileTable}, without its header and blank rows. */
public interface FileRecords extends Closeable {

  boolean next() throws IOException;

  /** A field's text. Unless the row is malformed, it is {@link StorableText storable}. */
  @Nullable String value(int field);

  /** Whether the file stores the field as a number or date, so that its text is canonical. */
  boolean isTyped(int field);

  /** Whether the format tells strings from JSON's other values, and the field is a string. */
  default boolean isString(int field) {
    return false;
  }

  /** As {@link TextRows#malformed}. */
  @Nullable String malformed();

  /** Whether the file ends within the row, with no line end after it. */
  default boolean lacksLineEnd() {
    return false;
  }

  /** The option, as a mapping spells it, that may mend this row if it is malformed. */
  default @Nullable String remedy() {
    return null;
  }

  /** Whether a spreadsheet does not show the row. */
  default boolean isHidden() {
    return false;
  }

  /** Whether a formula in the row adds up its own column. */
  default boolean sumsRowsAbove() {
    return false;
  }

  /**
   * Where quotes that nobody has confirmed make one row of several lines: the fields of each line
   * by itself, or none for a line that is not a full row. Otherwise empty.
   */
  default List<List<String>> linesAsRows() {
    return List.of();
  }

  /**
   * Asks, before the first row, for a field's bytes where the file leaves open if they are text.
   */
  default void readAsBytes(int field) {}

  /** Where the row came from, if that is not the table's file. */
  default @Nullable String origin() {
    return null;
  }

  /** The line on which the row starts or, where a file has no lines, the row's number; from 1. */
  long line();
}
