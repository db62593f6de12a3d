package io.sluice.connectors.lines;

import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Cuts lines into fields, and takes the spaces off them. A short line lacks its last fields. */
final class FixedWidthRecords implements FileRecords {
  private final LineSource lines;
  private final int[] widths;
  private final int total;
  private final boolean countsBytes;
  private final @Nullable String[] values;
  private @Nullable String fault;
  private long fullLines;
  private boolean anyShortLine;

  /**
   * Takes over the lines, and closes them.
   *
   * @param countsBytes whether widths are bytes of UTF-8, in lines that have just the total of them
   */
  FixedWidthRecords(LineSource lines, int[] widths, int total, boolean countsBytes) {
    this.lines = lines;
    this.widths = widths;
    this.total = total;
    this.countsBytes = countsBytes;
    this.values = new String[widths.length];
  }

  @Override
  public boolean next() throws IOException {
    String line = lines.next();
    if (line == null) {
      return false;
    }
    boolean inBytes =
        countsBytes
            && line.length() < total
            && line.getBytes(StandardCharsets.UTF_8).length == total;
    String problem = null;
    int end = 0;
    boolean isShort = false;
    for (int field = 0; field < widths.length; field++) {
      int start = end;
      int left = widths[field];
      while (left > 0 && end < line.length()) {
        int character = line.codePointAt(end);
        end += Character.charCount(character);
        left -= inBytes ? utf8Length(character) : 1;
      }
      isShort |= left > 0;
      String value = line.substring(start, end).strip();
      values[field] = value.isEmpty() ? null : value;
      problem = left < 0 ? "a character lies across two fields" : problem;
    }
    if (!line.substring(end).isBlank()) {
      problem = "the line goes on after the " + total + " characters of `widths`";
    } else if (line.stripTrailing().indexOf('\t') >= 0) {
      problem = "the line has a tab, whose width is unknown";
    } else if (!StorableText.isStorable(line)) {
      problem = StorableText.FAULT;
    } else if (isShort && !anyShortLine && fullLines > 1 && lines.lacksLineEnd()) {
      problem = "the line is shorter than all others";
    }
    anyShortLine |= isShort;
    fullLines += isShort ? 0 : 1;
    fault = problem == null ? null : problem + ": " + line;
    return true;
  }

  private static int utf8Length(int character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  }

  @Override
  public @Nullable String value(int field) {
    return values[field];
  }

  @Override
  public boolean isTyped(int field) {
    return false;
  }

  @Override
  public @Nullable String malformed() {
    return fault;
  }

  @Override
  public boolean lacksLineEnd() {
    return lines.lacksLineEnd();
  }

  @Override
  public long line() {
    return lines.number();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
