package io.sluice.spi.source;

import java.io.IOException;
import java.util.List;

/**
 * The table in one file. It holds nothing open.
 *
 * @param names one for each field, trimmed; empty for a field that is no column
 * @param habit what the kind of file suggests about the numbers in its text
 * @param grid whether it is a grid of cells, in which people also put headers and totals
 */
public record FileTable(
    List<String> names, Habit habit, boolean grid, List<Guess> guesses, Opener opener) {

  public FileTable {
    names = List.copyOf(names);
    guesses = List.copyOf(guesses);
  }

  /** A table whose format says all about it. */
  public FileTable(List<String> names, Habit habit, Opener opener) {
    this(names, habit, false, List.of(), opener);
  }

  public static FileTable ofGrid(
      List<String> names, Habit habit, List<Guess> guesses, Opener opener) {
    return new FileTable(names, habit, true, guesses, opener);
  }

  /** Who writes files of this kind. */
  public enum Habit {
    /** Programs, and people who write a decimal point: {@code 1.234} is what it seems. */
    DECIMAL_POINT,
    /** Also spreadsheets in any language: {@code 1.234} may be a thousand and more. */
    ANY_LANGUAGE
  }

  /** Starts a pass over the rows. */
  @FunctionalInterface
  public interface Opener {
    FileRecords open() throws IOException;
  }
}
