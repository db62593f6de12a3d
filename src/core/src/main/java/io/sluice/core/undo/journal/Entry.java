package io.sluice.core.undo.journal;

import io.sluice.core.database.TableName;
import java.util.List;
import java.util.Map;

/** One thing that a run's journal records. It is stored as JSON, under its record's name. */
public sealed interface Entry {
  /** A later entry has a higher one. */
  long number();

  /** The step's name in the run. */
  String step();

  /** What a statement has done to a table. */
  enum Verb {
    INSERT,
    UPDATE,
    DELETE
  }

  /**
   * One statement on a user's table.
   *
   * @param key the columns by which it chose its rows; may be empty
   * @param updated the columns that it set
   */
  record Write(
      long number,
      String step,
      Verb verb,
      TableName table,
      List<String> key,
      List<String> updated,
      long rows,
      Images images)
      implements Entry {}

  /**
   * What one execution of a step has done to the {@link StateTable}s.
   *
   * @param stack the step's error stack, which outlasts its name
   * @param tables by their names; one that was empty throughout is left out
   * @param open whether the step has yet to end, so that there are only the rows from its start
   */
  record State(long number, String step, TableName stack, Map<String, Images> tables, boolean open)
      implements Entry {}

  /**
   * Something that an undo cannot take back.
   *
   * @param forbids whether there can therefore be no undo at all
   */
  record Caveat(long number, String step, String text, boolean forbids) implements Entry {}
}
