package io.sluice.core.ledger;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;

/**
 * What a failed run needs in order to go on, and cannot work out again: scratch tables, and their
 * rows in {@code step_state} and {@code flow_nodes}. They lie under other names than a live run's.
 */
public record SetAside(Session session, String runId) {

  /** What stands for the run's id in the rows that are set aside. */
  public String owner() {
    return "aside " + runId;
  }

  /** Copies scratch tables, in place of those that were set aside under this name before. */
  public void keep(Scratch tables, String name) {
    copy(tables, all().within(name));
  }

  public void restore(String name, Scratch tables) {
    copy(all().within(name), tables);
  }

  public void dropAll() {
    all().dropAll(session);
    Leftovers.deleteState(session, owner());
  }

  private Scratch all() {
    return new Scratch("k$_" + Digests.shortHash(runId, 12) + "_");
  }

  private void copy(Scratch from, Scratch to) {
    Workspace workspace = session.dialect().workspace();
    to.dropAll(session);
    for (TableName table : workspace.tablesStartingWith(session, from.prefix())) {
      TableName copy = to.table(session.database(), table.name().substring(from.prefix().length()));
      workspace.createAs(
          session,
          copy,
          "select * from " + session.dialect().syntax().table(table),
          Workspace.Durability.LOGGED);
      workspace.analyze(session, copy);
    }
  }
}
