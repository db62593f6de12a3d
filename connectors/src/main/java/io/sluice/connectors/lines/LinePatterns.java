package io.sluice.connectors.lines;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A source's patterns. RE2 matches them in time that grows linearly with the text.
 *
 * @param columns the named groups, from left to right
 * @param start what the first line of a record begins with, where records have several
 * @param ignored what lines hold that are no rows
 */
record LinePatterns(
    Pattern row,
    List<Map.Entry<String, Integer>> columns,
    @Nullable Pattern start,
    @Nullable Pattern ignored) {
  private static final int MOST_CHARACTERS = 10_000;

  /** RE2 writes out counted repeats, and those within others multiply. */
  private static final int MOST_STEPS = 100_000;

  private static final int DEEPEST = 100;
  private static final String PIECE =
      "(?s)\\\\[pPx]\\{[^}]*+}|\\\\.|\\[\\^?+]?+(?:\\[:\\w++:]|\\\\.|[^]])*+]|\\{(\\d{1,4}),?(\\d{1,4})?}|.";

  static LinePatterns of(Section own) {
    Value written = own.required("pattern");
    Pattern row = compile(written, Pattern.DOTALL);
    if (row.namedGroups().isEmpty()) {
      throw written.invalid("has no named group, so it gives no column. Write one as (?<id>\\d+).");
    }
    return new LinePatterns(
        row,
        row.namedGroups().entrySet().stream().sorted(Map.Entry.comparingByValue()).toList(),
        own.optional("record_start", value -> compile(value, 0)),
        own.optional("ignore", value -> compile(value, 0)));
  }

  private static Pattern compile(Value value, int flags) {
    String text = value.text();
    if (text.length() > MOST_CHARACTERS || !isSmall(text)) {
      throw value.invalid(
          "is too large. Write less, and nest fewer counted repeats such as {100}.");
    }
    try {
      return Pattern.compile(text, flags);
    } catch (PatternSyntaxException e) {
      throw value.invalid(
          "is no pattern in RE2's syntax, which has no look-around or back-references: %s in %s"
              .formatted(e.getDescription(), e.getPattern()));
    }
  }

  private static boolean isSmall(String pattern) {
    Deque<Long> outer = new ArrayDeque<>();
    long steps = 0;
    long last = 0;
    Matcher piece = java.util.regex.Pattern.compile(PIECE).matcher(pattern);
    while (piece.find() && steps <= MOST_STEPS && outer.size() <= DEEPEST) {
      if (piece.group(1) != null) {
        long times = Math.max(1, Long.parseLong(piece.group(piece.group(2) == null ? 1 : 2)));
        steps += last * (times - 1);
        last *= times;
      } else if (piece.group().equals("(")) {
        outer.push(steps);
      } else if (piece.group().equals(")") && !outer.isEmpty()) {
        last = steps - outer.pop();
      } else {
        last = 1;
        steps++;
      }
    }
    return steps <= MOST_STEPS && outer.size() <= DEEPEST;
  }
}
