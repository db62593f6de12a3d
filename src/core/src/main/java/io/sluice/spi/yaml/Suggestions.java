package io.sluice.spi.yaml;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Helps with a name that was mistyped. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 100;

  private static final DamerauLevenshteinDistance EDITS = new DamerauLevenshteinDistance();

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
    int distance = EDITS.apply(from, to);
    // "target_table" is nearer to "target" than its six edits say.
    boolean contained =
        Math.min(from.length(), to.length()) > 2 && (from.contains(to) || to.contains(from));
    return contained ? Math.min(distance, 2) : distance;
  }
}
