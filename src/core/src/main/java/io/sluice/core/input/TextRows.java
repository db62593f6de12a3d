package io.sluice.core.input;

import io.sluice.core.ledger.Note;
import java.util.List;

/**
 * A stream of rows. A fault of the whole source, such as a quote that never closes, is a {@code
 * SluiceException} that names file, line and remedy.
 */
public interface TextRows extends TextRow, AutoCloseable {
  /** How {@link #malformed} begins for a file's last row, if no line end follows it. */
  String CUT_OFF = "the file may be cut off, as this row has no line end; ";

  /**
   * Moves to the next row, if there is one.
   *
   * @throws SpellingsSettledException if the rows so far must be thrown away
   */
  boolean next();

  /** What was guessed about the files so far, and which of their rows were no data. */
  default List<Note> notes() {
    return List.of();
  }

  @Override
  void close();
}
