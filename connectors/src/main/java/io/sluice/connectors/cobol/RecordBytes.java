package io.sluice.connectors.cobol;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The current record, followed by spaces up to the layout's size. It is used again for the next.
 */
final class RecordBytes {
  private final CodePage page;
  private final int size;
  private final char[] text;
  private byte[] bytes;
  private int length;

  /** Where a line was converted to UTF-8, so that its fields count characters: those. */
  private int @Nullable [] characters;

  RecordBytes(CodePage page, int size) {
    this.page = page;
    this.size = size;
    this.bytes = new byte[size];
    this.text = new char[size];
  }

  void set(byte[] source, int offset, int count) {
    if (count > bytes.length) {
      bytes = new byte[count];
    }
    System.arraycopy(source, offset, bytes, 0, count);
    Arrays.fill(bytes, Math.min(count, size), size, page.space());
    length = count;
    characters = null;
  }

  /** A line of UTF-8 that does not have the layout's bytes has its characters. */
  void countCharacters() {
    if (length == size || !page.charset().equals(StandardCharsets.UTF_8) || isAscii()) {
      return;
    }
    String line = CodePage.decoded(page.charset(), bytes, 0, length);
    if (line != null) {
      int[] all = line.codePoints().toArray();
      Arrays.fill(bytes, page.space());
      for (int i = 0; i < all.length; i++) {
        bytes[i] = (byte) Math.min(all[i], 0x80);
      }
      length = all.length;
      characters = all;
    }
  }

  private boolean isAscii() {
    int all = 0;
    for (int i = 0; i < length; i++) {
      all |= bytes[i];
    }
    return all >= 0;
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  /** Whether there is nothing but spaces, or LOW-VALUES, or HIGH-VALUES. */
  boolean isUnset(int start, int end) {
    byte first = bytes[start];
    if (first != page.space() && first != 0 && first != -1) {
      return false;
    }
    for (int i = start + 1; i < end; i++) {
      if (bytes[i] != first) {
        return false;
      }
    }
    return true;
  }

  /** The end of a stretch, without the spaces and LOW-VALUES that fill it up. */
  int endOfText(int start, int end) {
    byte space = page.space();
    int last = end;
    while (last > start && (bytes[last - 1] == space || bytes[last - 1] == 0)) {
      last--;
    }
    return last;
  }

  /** Null where the bytes do not decode, or are control characters. */
  @Nullable String text(int start, int end) {
    for (int i = start; i < end; i++) {
      char c = page.character(bytes[i]);
      if (c == CodePage.UNKNOWN || isControl(c)) {
        return printable(
            characters == null
                ? CodePage.decoded(page.charset(), bytes, start, end - start)
                : new String(characters, start, end - start));
      }
      text[i - start] = c;
    }
    return new String(text, 0, end - start);
  }

  @Nullable String nationalText(int start, int end) {
    String decoded = CodePage.decoded(StandardCharsets.UTF_16BE, bytes, start, end - start);
    return decoded == null ? null : printable(decoded.replace('\0', ' ').stripTrailing());
  }

  private static @Nullable String printable(@Nullable String text) {
    return text == null || text.chars().anyMatch(RecordBytes::isControl) ? null : text;
  }

  private static boolean isControl(int c) {
    return Character.isISOControl(c) && c != '\t';
  }

  String hex(int start, int end) {
    return "X'" + HexFormat.of().withUpperCase().formatHex(bytes, start, end) + "'";
  }
}
