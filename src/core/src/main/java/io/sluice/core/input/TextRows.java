package io.sluice.core.input;

import io.sluice.core.ledger.Note;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream of rows. A fault of the whole source, such as a quote that never closes, is a {@code
 * SluiceException} that names file, line and remedy.
 */
public interface TextRows extends AutoCloseable {
  /** How {@link #malformed} begins for a file's last row, if no line end follows it. */
  String CUT_OFF = "the file may be cut off, as this row has no line end; ";

  /**
   * Moves to the next row, if there is one.
   *
   * @throws SpellingsSettledException if the rows so far must be thrown away
   */
  boolean next();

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
   * given to {@link StoredValues}; null for the standard spellings.
   */
  @Nullable String spellings();

  /** What was guessed about the files so far, and which of their rows were no data. */
  default List<Note> notes() {
    return List.of();
  }

  @Override
  void close();
}
