package io.sluice.spi.yaml;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Helps with a name that was mistyped. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 100;

  private Suggestions() {}

  /** A sentence or two that name the nearest valid name, and the others. */
  public static String suggest(String typed, Collection<String> valid) {
    if (valid.isEmpty()) {
      return "There are none.";
    }
    String nearest = Collections.min(valid, Comparator.comparingInt(name -> distance(typed, name)));
    String question = "Did you mean '" + nearest + "'?";
    return valid.size() == 1 ? question : question + " Valid: " + String.join(", ", valid) + ".";
  }

  /** Edits needed to turn one into the other, ignoring case; swapping two neighbours is one. */
  private static int distance(String typed, String valid) {
    String from =
        typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
    String to = valid.toLowerCase(Locale.ROOT);
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    int distance = edits[from.length()][to.length()];
    // "target_table" is nearer to "target" than its six edits say.
    boolean contained =
        Math.min(from.length(), to.length()) > 2 && (from.contains(to) || to.contains(from));
    return contained ? Math.min(distance, 2) : distance;
  }
}
