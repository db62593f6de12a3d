package io.sluice.core.database;

import java.util.List;
import java.util.Optional;

/** Tells which rows of a table were committed after an earlier read, whatever their values. */
public interface Commits {

  /**
   * How far a table's history was settled at one moment.
   *
   * @param history names the line of transactions that the number belongs to
   * @param oldestOpen every transaction before this one had ended
   * @param parts the table and its partitions
   */
  record Horizon(String history, long oldestOpen, List<Long> parts) {}

  /** The horizon now, to be taken before the rows are read; empty for a view or the like. */
  Optional<Horizon> horizon(Session session, TableName table);

  /**
   * A condition on the table's rows that holds for all that a read at the earlier horizon may have
   * missed, and perhaps for others. Empty where the two cannot be compared, as after a restore.
   */
  Optional<String> writtenSince(Horizon earlier, Horizon now);
}
