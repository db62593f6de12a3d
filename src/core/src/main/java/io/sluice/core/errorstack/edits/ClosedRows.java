package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.StackJournal;
import io.sluice.core.ledger.Leases;
import java.time.LocalDateTime;

/**
 * Removes rows that are not open from a stack, with their history. Each method counts them. Those
 * that an undo would open again stay.
 */
public record ClosedRows(Session session, ErrorStack stack) {

  public long removeClosed(LocalDateTime before) {
    return remove("state in ('resolved', 'superseded', 'discarded') and changed_at <= ?", before);
  }

  public long removeTraced(LocalDateTime before) {
    return remove("state = 'traced' and changed_at <= ?", before);
  }

  /** For a step that no longer checks a table, and so cannot close them. */
  public long removeFound(LocalDateTime before) {
    return remove("state = 'found' and changed_at <= ?", before);
  }

  public long removeTracedBy(String runId) {
    return remove("state = 'traced' and last_run_id = ?", runId);
  }

  private long remove(String condition, Object argument) {
    String rows =
        stack.sql(session)
            + " where %s and id not in (%s)"
                .formatted(condition, StackJournal.needed(session, stack, "id"));
    if (!session.exists(rows, argument)) {
      return 0;
    }
    Leases.keepFree(session, Leases.ofErrorStack(stack.mapping(), stack.step()))
        .ifPresent(
            run -> {
              throw ConflictException.heldBy(run, stack);
            });
    session.execute(
        "delete from %s where mapping = ? and error_id in (select id from %s)"
            .formatted(session.database().work("error_edits"), rows),
        stack.mapping(),
        argument);
    stack.changed(session);
    return session.execute("delete from " + rows, argument);
  }
}
