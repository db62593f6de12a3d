package io.sluice.connectors.postgresql;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Rows in one of COPY's formats, until they are sent. */
abstract class CopyBytes {
  /** No character takes more bytes than this, nor does an escaped one. */
  private static final int MOST_BYTES_PER_CHARACTER = 3;

  /** For a value's length or delimiter, and for a short one that is longer in binary. */
  private static final int MOST_BYTES_AROUND_VALUE = 24;

  protected ByteBuffer bytes = ByteBuffer.allocate(16 * 1024);

  /** The format's name in COPY's options. */
  abstract String format();

  /** Adds a row, or nothing if the format cannot hold it, and says which. */
  abstract boolean add(@Nullable String[] values);

  /** Adds what follows the last row. */
  void end() {}

  final int length() {
    return bytes.position();
  }

  /** The bytes so far, up to {@link #length}. */
  final byte[] array() {
    return bytes.array();
  }

  final void clear() {
    bytes.clear();
  }

  protected final void reserve(@Nullable String value) {
    int most =
        MOST_BYTES_AROUND_VALUE + (value == null ? 0 : MOST_BYTES_PER_CHARACTER * value.length());
    if (bytes.remaining() < most) {
      bytes = ByteBuffer.allocate(most + bytes.position() * 3 / 2).put(bytes.flip());
    }
  }
}
