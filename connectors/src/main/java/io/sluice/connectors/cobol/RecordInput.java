package io.sluice.connectors.cobol;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a file's bytes into records. */
final class RecordInput implements Closeable {
  private static final int CHUNK = 1 << 17;
  private static final byte END_OF_FILE_MARK = 0x1a;

  private final InputStream in;
  private final Storage storage;
  private final RecordBytes record;
  private final int size;
  private final boolean allText;
  private @Nullable Descriptor descriptor;
  private byte[] buffer = new byte[CHUNK];
  private int position;
  private int filled;
  private long number;
  private int leftInBlock;
  private boolean lacksLineEnd;

  /** The file cannot be cut into records in this way. */
  static final class FramingException extends IOException {
    private static final long serialVersionUID = 1;

    FramingException(String message) {
      super(message);
    }
  }

  /** Takes over the stream, and closes it. */
  RecordInput(InputStream in, Layout layout, Storage storage) {
    this.in = in;
    this.storage = storage;
    this.size = layout.record().size();
    this.allText = layout.isAllText();
    this.record = new RecordBytes(storage.page(), size);
  }

  RecordBytes record() {
    return record;
  }

  /** The record's number, from 1. Blank lines count. */
  long number() {
    return number;
  }

  boolean lacksLineEnd() {
    return lacksLineEnd;
  }

  boolean next() throws IOException {
    return switch (storage.records()) {
      case FIXED -> nextFixed();
      case LINES -> nextLine();
      case RDW -> nextDescribed();
    };
  }

  private boolean nextFixed() throws IOException {
    if (has(size)) {
      return take(size, 0);
    }
    for (int i = position; i < filled; i++) {
      if (!isLineEnd(buffer[i]) && buffer[i] != END_OF_FILE_MARK) {
        throw new FramingException(
            "%d bytes are left over after %d records of the copybook's %d bytes"
                .formatted(filled - position, number, size));
      }
    }
    return false;
  }

  private boolean nextLine() throws IOException {
    if (number == 0 && has(3) && Arrays.equals(buffer, 0, 3, new byte[] {-17, -69, -65}, 0, 3)) {
      position = 3;
    }
    while (has(1)) {
      // A packed or binary number may hold the byte of a line feed.
      int length = !allText && has(size + 1) && isLineEnd(buffer[position + size]) ? size : 0;
      while (has(length + 1) && !isLineEnd(buffer[position + length])) {
        if (++length > 4 * Layout.MOST_BYTES) {
          throw new FramingException("line " + (number + 1) + " does not end");
        }
      }
      lacksLineEnd = !has(length + 1);
      boolean pair =
          has(length + 2)
              && buffer[position + length] == '\r'
              && storage.page().isLineFeed(buffer[position + length + 1]);
      boolean mark = lacksLineEnd && buffer[position + length - 1] == END_OF_FILE_MARK;
      take(mark ? length - 1 : length, pair ? 2 : lacksLineEnd && !mark ? 0 : 1);
      if (record.endOfText(0, record.length()) > 0) {
        if (allText) {
          record.countCharacters();
        }
        return true;
      }
    }
    return false;
  }

  private boolean isLineEnd(byte code) {
    return code == '\r' || storage.page().isLineFeed(code);
  }

  private boolean nextDescribed() throws IOException {
    if (descriptor == null) {
      boolean whole = !has(CHUNK);
      descriptor = Descriptor.of(Arrays.copyOf(buffer, filled), whole);
    }
    if (!has(1) && leftInBlock <= 0) {
      return false;
    }
    if (descriptor.inBlocks() && leftInBlock <= 0) {
      leftInBlock = describedLength(descriptor);
    }
    int length = describedLength(descriptor);
    if (!has(length)) {
      throw new FramingException("the file ends within record " + (number + 1));
    }
    leftInBlock = Math.max(0, leftInBlock - Descriptor.BYTES - length);
    return take(length, 0);
  }

  private int describedLength(Descriptor known) throws IOException {
    int length = has(Descriptor.BYTES) ? known.length(buffer, position) : -1;
    if (length < 0) {
      throw new FramingException("record " + (number + 1) + " has no record descriptor word");
    }
    position += Descriptor.BYTES;
    return length;
  }

  private boolean take(int length, int terminator) {
    record.set(buffer, position, length);
    position += length + terminator;
    number++;
    return true;
  }

  private boolean has(int count) throws IOException {
    return filled - position >= count || fill(count);
  }

  private boolean fill(int count) throws IOException {
    System.arraycopy(buffer, position, buffer, 0, filled - position);
    filled -= position;
    position = 0;
    if (count > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * count);
    }
    filled += in.readNBytes(buffer, filled, buffer.length - filled);
    return filled >= count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
