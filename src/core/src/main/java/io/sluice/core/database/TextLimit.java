package io.sluice.core.database;

import java.nio.charset.StandardCharsets;

/**
 * What a type of text asks of a value, beyond a number of characters.
 *
 * @param highest every code point up to this one is allowed
 * @param others the allowed characters above it
 * @param mostBytes in UTF-8
 */
public record TextLimit(int highest, String others, int mostBytes) {
  private static final int MOST_BYTES_OF_A_CHAR = 3;

  public static TextLimit ofCharacters(int highest, String others) {
    return new TextLimit(highest, others, Integer.MAX_VALUE);
  }

  public TextLimit withinBytes(int most) {
    return new TextLimit(highest, others, most);
  }

  public boolean allows(String text) {
    int at = 0;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      if (point > highest && others.indexOf(point) < 0) {
        return false;
      }
      at += Character.charCount(point);
    }
    return text.length() <= mostBytes / MOST_BYTES_OF_A_CHAR
        || text.getBytes(StandardCharsets.UTF_8).length <= mostBytes;
  }
}
