package io.sluice.core.sql;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells the names of the tables and columns that Sluice makes. */
public final class SnakeCase {
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile(
          "[^\\p{L}\\p{M}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=[\\p{Lu}\\p{N}])(?=\\p{Lu}\\p{Ll}{2})");

  private SnakeCase() {}

  /** It keeps every letter and digit, so the two names still meet. One that has none stays. */
  public static String of(String name) {
    String words =
        BETWEEN_WORDS
            .splitAsStream(name)
            .filter(word -> !word.isEmpty())
            .collect(Collectors.joining("_"))
            .toLowerCase(Locale.ROOT);
    if (words.isEmpty()) {
      return name;
    }
    return Character.isDigit(words.charAt(0)) ? "_" + words : words;
  }
}
