package io.sluice.core.input;

import org.jspecify.annotations.Nullable;

/** A row on its way in, to a step's staging or to a flow's node, from a source or from storage. */
public interface TextRow {

  /**
   * A column's value as it arrived: a file's own text, or a database's canonical text. It never
   * holds the character U+0000, which not every database can store.
   */
  @Nullable String arrived(int column);

  /**
   * The canonical text of a reading's value. It is null where the value is null, where it is blank
   * and the type is not text, and where it does not convert or fit.
   */
  @Nullable String converted(int reading);

  /** Whether the row's file does not have the column at all. */
  default boolean lacks(int column) {
    return false;
  }

  /** Why the row is malformed, with its whole text and without its line number; else null. */
  @Nullable String malformed();

  /** The file's path, relative to the project; null for a database. */
  @Nullable String file();

  /** The physical line on which the row starts, from 1; 0 for a database. */
  long line();

  /**
   * How this row's file spells dates and numbers, as a short text that is stored with a bad row and
   * given to {@code StoredValues}; null for the standard spellings.
   */
  @Nullable String spellings();
}
