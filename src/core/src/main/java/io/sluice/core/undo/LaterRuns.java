package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunSummary;
import io.sluice.core.sql.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The loads since a run that have not been undone, for the messages that name them. */
record LaterRuns(Session session, RunSummary run) {
  private static final int MOST_NAMED = 10;

  /** Newest first. */
  List<UndoLog.Load> ofStep(Collection<String> names) {
    return new UndoLog(session)
        .loadsAfter(run.id(), run.mapping()).stream()
            .filter(load -> names.contains(load.step()))
            .toList();
  }

  /** A sentence, after a space, about the runs that have changed a table. */
  String thatWrote(TableName table) {
    List<UndoLog.Load> writers = on(table).filter(UndoLog.Load::wrote).toList();
    return writers.isEmpty() ? " No later run has loaded %s.".formatted(table) : advice(writers);
  }

  /** The same about all that have loaded a step's target, whether or not they have changed it. */
  String onTheTargetOf(String step) {
    return new RunRecords(session, run.id()).mapping().step(step) instanceof LoadStep load
        ? find(load.target()).map(table -> advice(on(table).toList())).orElse("")
        : "";
  }

  /**
   * The generated keys of a table that their steps have looked up and stored, where no foreign key
   * says so.
   */
  List<TableShape.ForeignKey> lookupsOf(TableShape table) {
    Set<List<String>> steps = new HashSet<>();
    return new UndoLog(session)
        .loadsAfter(run.id(), null).stream()
            .filter(load -> load.wrote() && steps.add(List.of(load.mapping(), load.step())))
            .map(load -> new RunRecords(session, load.runId()).mapping().step(load.step()))
            .flatMap(
                step ->
                    step instanceof LoadStep load
                        ? new StoredKeys(session, load).of(table)
                        : Stream.empty())
            .distinct()
            .toList();
  }

  /** A sentence, after a space, that says to undo these first; empty if there are none. */
  static String advice(List<UndoLog.Load> loads) {
    List<String> ids = loads.stream().map(UndoLog.Load::runId).distinct().toList();
    return ids.isEmpty()
        ? ""
        : " Later runs, to be undone first and in this order: %s%s."
            .formatted(
                Sql.list(ids.stream().limit(MOST_NAMED).toList()),
                ids.size() > MOST_NAMED ? ", and more" : "");
  }

  private Stream<UndoLog.Load> on(TableName table) {
    Map<String, Optional<TableName>> found = new HashMap<>();
    return new UndoLog(session)
        .loadsAfter(run.id(), null).stream()
            .filter(
                load ->
                    load.target() == null
                        ? load.mapping().equals(run.mapping())
                        : found
                            .computeIfAbsent(load.target(), this::find)
                            .equals(Optional.of(table)));
  }

  private Optional<TableName> find(String written) {
    return session.dialect().catalog().find(session, written).map(TableShape::name);
  }
}
