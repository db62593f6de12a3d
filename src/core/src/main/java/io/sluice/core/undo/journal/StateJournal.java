package io.sluice.core.undo.journal;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.undo.journal.Images.Side;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Records what a step changes in the {@link StateTable}s, by comparing its end with its start. */
public record StateJournal(Entries entries, ErrorStack stack) {

  /** Comes before each commit's changes. Only the first of an execution does anything. */
  void open(String step, LocalDateTime keptUntil) {
    if (opened(step).isPresent()) {
      return;
    }
    Session session = entries.session();
    long number = entries.nextNumber(step);
    Map<String, Images> tables = new TreeMap<>();
    for (StateTable table : StateTable.ALL) {
      if (session.exists(table.from(session, stack))) {
        Images images = table.images(session, stack, number);
        images.add(session, Side.PENDING, table.from(session, stack));
        tables.put(table.name(), images);
      }
    }
    entries.add(new Entry.State(number, step, stack.table(), tables, true), keptUntil);
  }

  Optional<Entry.State> opened(String step) {
    return entries.all(Entry.State.class).stream()
        .filter(state -> state.open() && state.step().equals(step))
        .findFirst();
  }

  /** Keeps only the rows that differ from those at the start. */
  public Entry.State close(Entry.State state) {
    Session session = entries.session();
    Map<String, Images> tables = new TreeMap<>(state.tables());
    for (StateTable table : StateTable.ALL) {
      String present = table.from(session, stack);
      Images images = tables.get(table.name());
      if (images != null) {
        String earlier = images.from(session, Side.PENDING);
        images.add(session, Side.BEFORE, images.surplus(session, earlier, present));
        images.add(session, Side.AFTER, images.surplus(session, present, earlier));
        images.remove(session, Side.PENDING);
      } else if (session.exists(present)) {
        images = table.images(session, stack, state.number());
        images.add(session, Side.AFTER, present);
        tables.put(table.name(), images);
      }
    }
    Entry.State closed =
        new Entry.State(state.number(), state.step(), state.stack(), tables, false);
    entries.replace(closed);
    return closed;
  }
}
