package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All of a row's kept texts in one column, for a source too wide to have two columns for each of
 * its own. A text that is kept stands after an equals sign, so that it differs from one that is
 * not.
 */
public final class PackedTexts {
  static final String COLUMN = Input.KEPT_TEXT + "s";

  private static final String SEPARATOR = "\u001f";
  private static final String ESCAPE = "\u001e";

  private PackedTexts() {}

  /** The column's value, given the kept text of each reading; null if none is kept. */
  public static @Nullable String pack(@Nullable String[] texts) {
    if (Arrays.stream(texts).allMatch(Objects::isNull)) {
      return null;
    }
    return Arrays.stream(texts)
        .map(
            text ->
                text == null
                    ? ""
                    : "=" + text.replace(ESCAPE, ESCAPE + "0").replace(SEPARATOR, ESCAPE + "1"))
        .collect(Collectors.joining(SEPARATOR));
  }

  /** The SQL of one reading's kept text. */
  static String unpack(int reading, Syntax syntax) {
    return "replace(replace(substr(nullif(%s, ''), 2), %s, %s), %s, %s)"
        .formatted(
            syntax.part(COLUMN, syntax.text(SEPARATOR), reading + 1),
            syntax.text(ESCAPE + "1"),
            syntax.text(SEPARATOR),
            syntax.text(ESCAPE + "0"),
            syntax.text(ESCAPE));
  }
}
