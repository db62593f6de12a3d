package io.sluice.core.check;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Note;
import io.sluice.core.plan.Transform;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;

/** Counts the rows for which a lookup that does not reject has found nothing. */
public final class LookupMisses {
  private LookupMisses() {}

  public static List<Note> notes(Session session, PlannedStep load, Judgement judgement) {
    List<Transform.Match> optional =
        load.transform().lookups().stream().filter(lookup -> !lookup.required()).toList();
    if (optional.isEmpty()) {
      return List.of();
    }
    String counted =
        Sql.and(
            "not " + SystemColumn.FILTERED,
            "not " + SystemColumn.DELETE,
            Sql.not(load.transform().isMalformed()),
            new Asides(judgement.replaces(), false).isCurrent(load, "m." + SystemColumn.ERROR_ID));
    List<Note> notes = new ArrayList<>();
    session.forEach(
        "select %s from %s m where %s"
            .formatted(
                Sql.list(
                    optional.stream()
                        .map(lookup -> "count(%s)".formatted(Sql.when(lookup.missed(), "1")))
                        .toList()),
                new MappedRows(load).relation(),
                counted),
        row -> {
          for (int i = 0; i < optional.size(); i++) {
            if (row.getLong(i + 1) > 0) {
              notes.add(note(optional.get(i), row.getLong(i + 1)));
            }
          }
        });
    return notes;
  }

  private static Note note(Transform.Match lookup, long misses) {
    return Note.count(
        "lookup " + lookup.alias(),
        "The lookup %s missed %s, for which %s has no match."
            .formatted(lookup.alias(), Plurals.count(misses, "row"), lookup.table()));
  }
}
