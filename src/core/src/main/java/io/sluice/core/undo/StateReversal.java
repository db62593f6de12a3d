package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.StackJournal;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.sql.Sql;
import io.sluice.core.undo.journal.Entries;
import io.sluice.core.undo.journal.Entry;
import io.sluice.core.undo.journal.Images;
import io.sluice.core.undo.journal.Images.Side;
import io.sluice.core.undo.journal.StateJournal;
import io.sluice.core.undo.journal.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes back what one execution of a step has left in its error stack and the {@link StateTable}s.
 */
record StateReversal(Entries entries, ErrorStack stack, Entry.State state) {
  private static final int MOST_NAMED = 10;
  private static final List<String> POSITION_KEY = List.of("kind", "scope");

  /** Notes what forbids it. */
  void check(LaterRuns later, Findings findings) {
    List<UndoLog.Load> loads = later.ofStep(List.of(state.step(), stack.step()));
    boolean broughtRows = loads.stream().anyMatch(load -> load.wrote() || load.unchanged());
    List<String> obstacles = new ArrayList<>();
    List<StackJournal.Rejudged> rejudged = errors().rejudged(MOST_NAMED);
    if (!rejudged.isEmpty()) {
      obstacles.add(
          "Error rows have been judged again since the run: %s."
              .formatted(
                  Sql.list(
                      rejudged.stream()
                          .map(row -> "%d by run %s".formatted(row.id(), row.runId()))
                          .toList())));
    }
    if (broughtRows && errors().hasClosedAny()) {
      obstacles.add(
          "The error rows that the run has closed would be open again, and could overwrite newer rows.");
    }
    if (state.open() && !loads.isEmpty()) {
      obstacles.add(
          "The step was cut short, so what it has read cannot be told from what later runs have.");
    }
    if (!state.open()) {
      if (hasPositionMoved(!loads.isEmpty())) {
        obstacles.add(
            "The step's position in its source, such as its watermark, has moved since the run.");
      }
      fileLoadedAgain()
          .ifPresent(
              path -> obstacles.add("%s has been loaded again since the run.".formatted(path)));
      if (state.tables().containsKey(StateTable.POSITIONS.name())
          && loads.stream().anyMatch(UndoLog.Load::unchanged)) {
        obstacles.add(
            "A later run has found rows unchanged that this one may have written, and would not read them again.");
      }
    }
    if (!obstacles.isEmpty()) {
      findings.obstacle(state.step(), String.join(" ", obstacles) + LaterRuns.advice(loads));
    }
  }

  void restoreTables() {
    Entry.State closed = state.open() ? new StateJournal(entries, stack).close(state) : state;
    for (StateTable table : StateTable.ALL) {
      Images images = closed.tables().get(table.name());
      if (images != null && table.equals(StateTable.POSITIONS)) {
        restorePositions(images);
      } else if (images != null) {
        restore(table, images);
      }
    }
  }

  StackJournal errors() {
    return new StackJournal(entries.session(), stack, entries.runId());
  }

  private void restore(StateTable table, Images images) {
    Session session = entries.session();
    String copies = table.from(session, stack) + " and " + images.hasCopy(session, Side.AFTER);
    images.add(
        session, Side.BEFORE, images.surplus(session, copies, images.from(session, Side.AFTER)));
    session.execute("delete from " + copies);
    insert(table, images, images.from(session, Side.BEFORE));
  }

  /**
   * The first run of {@code once} has made the position, which the files of later ones still need.
   */
  private void restorePositions(Images images) {
    Session session = entries.session();
    String positions = StateTable.POSITIONS.from(session, stack);
    session.execute(
        "delete from %s and %s"
            .formatted(positions, images.only(POSITION_KEY).hasEqual(session, Side.AFTER)));
    insert(StateTable.POSITIONS, images, images.from(session, Side.BEFORE));
    insert(
        StateTable.POSITIONS,
        images,
        "%s and kind = 'once' and scope in (select scope from %s) and scope not in (select scope from %s and kind = 'once')"
            .formatted(
                images.from(session, Side.AFTER),
                StateTable.LOADED_FILES.from(session, stack),
                positions));
  }

  private void insert(StateTable table, Images images, String from) {
    Session session = entries.session();
    Map<String, String> owner = table.owner(session, stack);
    session.execute(
        "insert into %1$s (%2$s, %3$s) select %4$s, %3$s from %5$s"
            .formatted(
                session.database().work(table.name()),
                Sql.list(owner.keySet()),
                images.names(session),
                Sql.list(owner.values()),
                from));
  }

  /** A position's memory changes with every run, also one that reads nothing or fails. */
  private boolean hasPositionMoved(boolean anyLaterLoad) {
    Images images = state.tables().get(StateTable.POSITIONS.name());
    if (images == null) {
      return false;
    }
    Images marks =
        images.only(images.columnNames().stream().filter(name -> !name.equals("memory")).toList());
    return differs(marks, Sql.TRUE) || (anyLaterLoad && differs(images, "kind <> 'watermark'"));
  }

  private boolean differs(Images images, String which) {
    Session session = entries.session();
    return session.exists(
        images.surplus(
            session,
            images.from(session, Side.AFTER) + " and " + which,
            StateTable.POSITIONS.from(session, stack)));
  }

  /** A file that has grown was loaded only from where it used to end. */
  private Optional<String> fileLoadedAgain() {
    Session session = entries.session();
    return Optional.ofNullable(state.tables().get(StateTable.LOADED_FILES.name()))
        .flatMap(
            images ->
                session.first(
                    """
                    select min(own.file_path) from (%s) own join (select * from %s) later
                    on later.file_path = own.file_path and later.scope = own.scope and later.load_number > own.load_number"""
                        .formatted(
                            images.query(session, Side.AFTER),
                            StateTable.LOADED_FILES.from(session, stack)),
                    row -> row.getString(1)));
  }
}
