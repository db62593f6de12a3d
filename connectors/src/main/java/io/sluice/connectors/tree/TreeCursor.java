package io.sluice.connectors.tree;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Moves through a document, once. It stands in an element, at first in the document itself, and
 * goes back to the one around it when that has been read to its end.
 */
interface TreeCursor extends Closeable {
  int DEEPEST = 1_000;

  /**
   * What an element is. All of XML's are {@code TEXT}, or {@code GROUP} once they show children.
   */
  enum Kind {
    TEXT,
    STRING,
    NUMBER,
    NULL,
    GROUP,
    OBJECT,
    ARRAY
  }

  /** Goes into the next child, or else leaves the current element. */
  boolean nextChild() throws IOException;

  /** The name of the element just entered. */
  String name();

  /** The kind of the element just entered, or just left. */
  Kind kind();

  long line();

  /** Leaves the current element. */
  void skip() throws IOException;

  /** Starts to note down the element just entered. Returns the mark for {@link #noted}. */
  int note();

  /** The value of the element just left. */
  @Nullable String noted(int mark);

  default int attributes() {
    return 0;
  }

  /** Null for one that is meant for the parser. */
  default @Nullable String attributeName(int index) {
    return null;
  }

  default String attributeValue(int index) {
    return "";
  }

  /** The first breach of the schema since the last call. */
  default @Nullable String takeBreach() {
    return null;
  }
}
