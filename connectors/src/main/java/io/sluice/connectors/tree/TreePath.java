package io.sluice.connectors.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path in a document, as a mapping spells it.
 *
 * @param ups how many {@code ../} it starts with
 */
record TreePath(String text, boolean absolute, int ups, List<Step> steps) {
  private static final int MOST_STEPS = 100;
  private static final Pattern STEP =
      Pattern.compile(
          "([^/\\[\\]]*)(?:\\[(?:([1-9]\\d{0,8})|@([^=\\]]+?) *= *(?:'([^']*)'|\"([^\"]*)\"))])?(?:/|$)");

  /**
   * A name, and which of those that have it is meant.
   *
   * @param position from 1; 0 for any
   * @param attribute one that must have the {@code value}
   */
  record Step(String name, int position, @Nullable String attribute, @Nullable String value) {
    static Step named(String name) {
      return new Step(name, 0, null, null);
    }

    boolean isPlain() {
      return position == 0 && attribute == null;
    }
  }

  /**
   * Reads a path.
   *
   * @throws IllegalArgumentException with a reason that follows the path in a sentence
   */
  static TreePath parse(String text) {
    boolean absolute = text.startsWith("/");
    List<Step> steps = new ArrayList<>();
    int ups = 0;
    Matcher step = STEP.matcher(text);
    for (int at = absolute ? 1 : 0; at < text.length(); at = step.end()) {
      if (!step.region(at, text.length()).lookingAt()
          || step.group().equals("/")
          || step.group(1).equals("*")
          || steps.size() == MOST_STEPS) {
        throw new IllegalArgumentException(
            "is no path. Write each name in full, as in /orders/order, ../id, price/@currency,"
                + " note[1] or id[@scheme='GLN']");
      }
      String name = step.group(1);
      if (name.equals("..")) {
        if (absolute || !steps.isEmpty()) {
          throw new IllegalArgumentException("can have .. only at its start");
        }
        ups++;
      } else if (!step.group().matches("(\\.|text\\(\\))/?")) {
        steps.add(
            new Step(
                name.equals(".") ? "" : name,
                step.group(2) == null ? 0 : Integer.parseInt(step.group(2)),
                step.group(3),
                step.group(4) == null ? step.group(5) : step.group(4)));
      }
    }
    return new TreePath(text, absolute, ups, List.copyOf(steps));
  }
}
