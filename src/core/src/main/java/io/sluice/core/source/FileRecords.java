package io.sluice.core.source;

import java.io.Closeable;
import java.io.IOException;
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

  /** The line on which the row starts or, where a file has no lines, the row's number; from 1. */
  long line();
}
