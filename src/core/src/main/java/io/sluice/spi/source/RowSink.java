package io.sluice.spi.source;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the rows of a {@link RowSource} in their order. It holds none of them in memory. */
public interface RowSink {
  /**
   * Names where the next rows come from, such as a page or a message, and counts them from 1. It is
   * shown and stored with bad rows, so it must hold no secret.
   */
  void from(String origin);

  /** Names a column that no row may bring. */
  void column(String name);

  /** Takes a row, as texts by column. A column that it lacks is null. */
  void add(Map<String, ? extends @Nullable String> row);

  /** Keeps what is no row as a {@code malformed} one. The text says why, and shows all of it. */
  void malformed(String text);

  /**
   * Takes the rows of a document, in the file format that its name and the source's keys choose.
   *
   * @return their number
   */
  long addAll(SourceFile document);

  /** The same, but only the rows that a review keeps. */
  long addAll(SourceFile document, Review review);

  /** Throws if the load is no longer wanted. A source that waits calls it meanwhile. */
  void throwIfCancelled();

  /** Sees a document's rows before they are taken. */
  @FunctionalInterface
  interface Review {
    /**
     * Says whether a row is taken.
     *
     * @param row texts by column, which it may replace
     * @param malformed why it is no good row, if it is not
     */
    boolean keeps(Map<String, @Nullable String> row, @Nullable String malformed);

    /** Hears where the next row stands, as the error stack would show it. */
    default void at(String file, long line) {}
  }
}
