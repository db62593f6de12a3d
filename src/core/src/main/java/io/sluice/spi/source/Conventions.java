package io.sluice.spi.source;

import io.sluice.spi.yaml.Keyword;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How to read what a file cannot settle by itself. Where a choice is null, a file that needs it
 * stops the step.
 *
 * @param quote null reads double quotes, as long as they leave no doubt
 * @param escapes whether a backslash escapes the character after it
 * @param yearsFrom the first of the hundred years that two digits stand for
 */
public record Conventions(
    @Nullable Quote quote,
    boolean escapes,
    int yearsFrom,
    @Nullable Rows hiddenRows,
    @Nullable Rows totalRows,
    @Nullable MergedCells mergedCells) {

  public static final Conventions DEFAULT = new Conventions(null, false, 1950, null, null, null);

  /** For a file that Sluice wrote and a person edited: every row counts, shown or not. */
  public static Conventions ofExport(String path) {
    return path.toLowerCase(Locale.ROOT).endsWith(".xlsx")
        ? new Conventions(null, false, DEFAULT.yearsFrom, Rows.READ, Rows.READ, MergedCells.FILL)
        : new Conventions(Quote.DOUBLE, false, DEFAULT.yearsFrom, null, Rows.READ, null);
  }

  /** What encloses a field. */
  public enum Quote {
    NONE,
    DOUBLE,
    SINGLE
  }

  /** What becomes of rows that may or may not be data. */
  public enum Rows implements Keyword {
    READ,
    SKIP
  }

  /** Which of the rows that a merged cell covers get its value. */
  public enum MergedCells implements Keyword {
    FILL,
    FIRST
  }
}
