package io.sluice.core.database;

import java.nio.charset.StandardCharsets;

/**
 * Which texts fit a narrow type.
 *
 * @param highest every code point up to this one is allowed
 * @param others the allowed characters above it
 * @param size the most that a text may have
 * @param countsBytes whether that is in bytes of UTF-8, or in characters without trailing spaces
 */
public record TextLimit(int highest, String others, int size, boolean countsBytes) {
  private static final int MOST_BYTES_OF_A_CHAR = 3;

  public boolean allows(String text) {
    int characters = 0;
    int at = 0;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      if ((point > highest && others.indexOf(point) < 0) || (++characters > size && point != ' ')) {
        return false;
      }
      at += Character.charCount(point);
    }
    return !countsBytes
        || text.length() <= size / MOST_BYTES_OF_A_CHAR
        || text.getBytes(StandardCharsets.UTF_8).length <= size;
  }
}
