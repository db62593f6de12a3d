package io.sluice.core.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the rows that make a statement fail, by halving. */
public final class Bisection {
  /** Bounds the memory of one search. Another finds the rest. */
  public static final int MOST_FOUND = 10_000;

  private Bisection() {}

  /** A position that fails by itself, with the reason. */
  public record Culprit(long position, String message) {}

  /**
   * Searches from the first row to the last.
   *
   * @param trial tries a stretch of rows, and gives the reason if it fails
   */
  public static List<Culprit> search(
      Range rows, int most, Function<Range, Optional<String>> trial) {
    List<Culprit> found = new ArrayList<>();
    search(rows, most, trial, found);
    return found;
  }

  private static void search(
      Range rows, int most, Function<Range, Optional<String>> trial, List<Culprit> found) {
    if (rows.isEmpty() || found.size() >= most) {
      return;
    }
    Optional<String> failure = trial.apply(rows);
    if (failure.isPresent() && rows.first() == rows.last()) {
      found.add(new Culprit(rows.first(), failure.get()));
    } else if (failure.isPresent()) {
      Range half = rows.head((rows.last() - rows.first() + 1) / 2);
      search(half, most, trial, found);
      search(rows.after(half), most, trial, found);
    }
  }
}
