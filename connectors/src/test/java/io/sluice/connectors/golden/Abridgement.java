package io.sluice.connectors.golden;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shortens the statements of one load. The wording of a reason becomes {@code <type id>}, and a
 * long part in parentheses is written once, followed by {@code #1}, and later as {@code <#1>}.
 */
final class Abridgement {
  private static final int LONG = 160;
  private static final Pattern REASON =
      Pattern.compile("\\(',\\{\"kind\":\"(\\w+)\",\"check\":\"([^\"]*)\".*", Pattern.DOTALL);
  private static final Pattern MARK = Pattern.compile("(<?)#(\\d+)#");

  private final List<String> parts = new ArrayList<>();

  /** A part in parentheses: its whole text, and as it is shown. */
  private record Part(StringBuilder identity, StringBuilder shown, int partsBefore) {
    Part(int partsBefore) {
      this(new StringBuilder(), new StringBuilder(), partsBefore);
    }

    void append(CharSequence identityText, CharSequence shownText) {
      identity.append(identityText);
      shown.append(shownText);
    }
  }

  String of(String sql) {
    Deque<Part> open = new ArrayDeque<>(List.of(new Part(parts.size())));
    boolean quoted = false;
    for (String letter : sql.replaceAll("\\s+", " ").split("", -1)) {
      quoted ^= letter.equals("'");
      if (!quoted && letter.equals("(")) {
        open.push(new Part(parts.size()));
      }
      open.element().append(letter, letter);
      if (!quoted && letter.equals(")")) {
        close(open.pop(), open.element());
      }
    }
    return open.element().shown().toString();
  }

  /** Numbers the parts that are referred to from 1, and takes the marks off the others. */
  static String finish(String text) {
    List<String> used =
        MARK.matcher(text)
            .results()
            .map(mark -> mark.group(2))
            .distinct()
            .filter(number -> text.contains("<#" + number + "#"))
            .toList();
    return MARK.matcher(text)
        .replaceAll(
            mark ->
                used.contains(mark.group(2))
                    ? mark.group(1) + "#" + (used.indexOf(mark.group(2)) + 1)
                    : "");
  }

  private void close(Part part, Part outer) {
    String identity = part.identity().toString();
    Matcher reason = REASON.matcher(identity);
    if (reason.matches()) {
      String name = "<%s %s>".formatted(reason.group(1), reason.group(2));
      // Parts of the wording are not shown, so nothing may refer to them.
      parts.subList(part.partsBefore(), parts.size()).clear();
      outer.append(name, name);
    } else if (identity.length() < LONG) {
      outer.append(identity, part.shown());
    } else if (parts.contains(identity)) {
      outer.append(identity, "<#%d#>".formatted(parts.indexOf(identity)));
    } else {
      outer.append(identity, "%s#%d#".formatted(part.shown(), parts.size()));
      parts.add(identity);
    }
  }
}
