package io.sluice.core.target;

import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Map;

/**
 * A strategy's statements for the judged rows. Those that write go through {@link TargetTables}.
 * They may be run for any range of the rows, and be rolled back.
 */
public interface Statements {
  /**
   * The verdicts whose rows are written, in their order. Those in one list are written together.
   */
  List<List<Verdict>> passes();

  /** Fails, before anything is written, where it is certain that the write would. */
  default void requireWritable(Session session, Judgement judgement) {}

  /** What goes before the first row. Returns the number of target rows that it has removed. */
  long before(Session session, Judgement judgement);

  /** Writes the rows of a pass, and returns how many of them it has dealt with. */
  long write(Session session, Pass pass);

  /** What goes after the last row. Returns the number of target rows that it has removed. */
  default long after(Session session, Judgement judgement) {
    return 0;
  }

  /** Fills a table with the rows that the target would have, for the later steps of a dry run. */
  void standIn(Session session, Judgement judgement, WorkTable table);

  /** The SQL that {@code plan} shows, by its purpose. */
  Map<String, String> explain();
}
