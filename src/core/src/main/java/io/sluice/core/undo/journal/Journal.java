package io.sluice.core.undo.journal;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.run.RunMappings;
import io.sluice.core.step.PlannedStep;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Keeps what an undo needs, in the transaction that writes. Each method that is given a write runs
 * it, and returns its row count. Without {@code undo}, and in a trial, nothing is kept.
 */
public interface Journal {
  /** One that only lets the writes happen. */
  Journal NONE = new Journal() {};

  static Journal of(Session session, PlannedStep load) {
    Duration period =
        load.isDryRun() || session.isTrial() ? null : RunMappings.of(load.run()).undo();
    return period == null ? NONE : new KeptJournal(session, load, period);
  }

  /** {@code rows} is the query that the write inserts. The journal may insert them itself. */
  default long insert(TableShape table, List<String> columns, String rows, LongSupplier write) {
    return write.getAsLong();
  }

  /**
   * The write sets columns where the key, which it leaves alone, is that of one of the rows, which
   * have each key once. The journal may do that itself.
   */
  default long update(
      TableShape table, List<String> key, List<String> columns, String rows, LongSupplier write) {
    return write.getAsLong();
  }

  /** The write deletes where the key is that of one of the rows. */
  default long delete(TableShape table, List<String> key, String rows, LongSupplier write) {
    return write.getAsLong();
  }

  /** The write deletes the rows that meet a condition over unqualified columns. */
  default long deleteWhere(TableShape table, String condition, LongSupplier write) {
    return write.getAsLong();
  }

  /** Comes before the error stack's rows change whose ids a query gives as {@code sl_id}. */
  default void changingErrors(ErrorStack stack, String ids) {}

  /** Comes before a commit changes any {@link StateTable}. */
  default void beginCommit() {}

  /** Comes after the step's last commit has changed them. */
  default void endStep() {}

  /** Has an undo, and its dry run, say in this sentence what they leave as it is. */
  default void cannotUndo(String what) {}
}
