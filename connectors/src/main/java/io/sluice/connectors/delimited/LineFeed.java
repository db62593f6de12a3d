package io.sluice.connectors.delimited;

import io.sluice.connectors.text.TextLines;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Hands the parser one line at a time, each ending in LF. So the parser never reads ahead, and when
 * it has a record, or gives up on one, the lines know that record's text and where it ends.
 */
final class LineFeed extends Reader {
  private static final int BETWEEN_LINES = -1;

  private final TextLines lines;
  private final @Nullable Escapes escapes;
  private int given = BETWEEN_LINES;
  private boolean exhausted;

  LineFeed(TextLines lines, Separator separator) {
    this.escapes = separator.escapes() ? new Escapes(separator) : null;
    this.lines = lines;
  }

  /** Whether the parser has asked for a line after the last. */
  boolean exhausted() {
    return exhausted;
  }

  @Override
  public int read(char[] target, int offset, int room) throws IOException {
    if (given == BETWEEN_LINES) {
      if (!lines.next()) {
        exhausted = true;
        return -1;
      }
      given = 0;
    }
    int count = Math.min(lines.length() - given, room);
    lines.copy(given, target, offset, count);
    given += count;
    if (escapes != null) {
      escapes.mask(target, offset, offset + count);
    }
    if (count < room) {
      boolean goesOn = escapes != null && escapes.endLine() && !lines.lacksLineEnd();
      target[offset + count++] = goesOn ? Escapes.LINE_END : '\n';
      given = BETWEEN_LINES;
    }
    return count;
  }

  @Override
  public void close() {
    // The lines outlive a parser that has failed, and are closed by their owner.
  }
}
