package io.sluice.spi.source;

/**
 * Something that was found out about a file, because no option said it.
 *
 * @param option the option that would say it
 */
public record Guess(String option, String text) {

  public static Guess ofHeader(long line) {
    return new Guess("skip", "the header is on line " + line);
  }

  public static Guess ofUnits(long line) {
    return new Guess("names", "line " + line + " gives units, and is no row");
  }
}
