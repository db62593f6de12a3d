package io.sluice.core.target;

import io.sluice.core.SluiceException;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.MissingRows;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Keys;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Removes the target rows that no input row names: all of them, or the missing ones. */
record Removals(PlannedStep load, Judgement judgement) {

  /** What goes before the first row is written. Returns the number of rows removed. */
  long before(Session session) {
    return blocking(
        () ->
            load.clears()
                ? load.dialect().targetWriter().clear(session, load.plan().target())
                : missing(session, JudgedRows.EARLY));
  }

  /** What goes after the last. */
  long after(Session session) {
    return blocking(() -> missing(session, JudgedRows.LATE));
  }

  /**
   * The first missing row that another table still refers to, for databases that do not name it.
   */
  Optional<String> firstReferenced(Session session) {
    if (judgement.missing() == 0) {
      return Optional.empty();
    }
    Keys keys = load.plan().keys();
    Map<String, String> shown = new LinkedHashMap<>();
    keys.columns()
        .forEach(
            key ->
                shown.put(
                    key.name(),
                    load.dialect().conversions().asText("m." + key.value(), key.column().type())));
    for (TableShape.ForeignKey reference : load.plan().target().referencedBy()) {
      if (reference.cascades() || reference.referencesItself()) {
        continue;
      }
      Optional<String> key =
          session.first(
              "select %s from %s m join %s t on %s where exists (select 1 from %s c where %s) limit 1"
                  .formatted(
                      load.texts().shown(shown),
                      new MissingRows(load).table(),
                      load.target(),
                      Sql.equal(Sql.of("m", keys.values()), quoted("t", keys.names())),
                      load.syntax().table(reference.child()),
                      Sql.equal(
                          quoted("c", reference.columns()),
                          quoted("t", reference.parentColumns()))),
              row -> row.getString(1));
      if (key.isPresent()) {
        return Optional.of(
            "delete_missing cannot delete the row with %s: %s still refers to it (%s). Delete those rows first, or keep the row in the source"
                .formatted(key.get(), reference.child(), reference.name()));
      }
    }
    return Optional.empty();
  }

  private long missing(Session session, int level) {
    if (judgement.missing() == 0) {
      return 0;
    }
    Keys keys = load.plan().keys();
    List<String> names = keys.names().stream().map(load.syntax()::quote).toList();
    String rows = "%s where sl_level = %d".formatted(new MissingRows(load).table(), level);
    String found =
        "select distinct %s from %s".formatted(Sql.list(Sql.named(keys.values(), names)), rows);
    String slice = new MissingRows(load).slice(session);
    // Where a key is not unique, rows outside the slice may share it.
    long deleted =
        keys.unique() || slice.equals(Sql.TRUE)
            ? load.dialect()
                .targetWriter()
                .delete(session, load.plan().target(), keys.names(), found)
            : delete(session, Sql.and(slice, "(%s) in (%s)".formatted(Sql.list(names), found)));
    // No input row has a null key, and no comparison finds one.
    if (session.exists(rows + " and sl_key is null")) {
      deleted += delete(session, Sql.and(slice, Sql.not(Sql.noneNull(names))));
    }
    return deleted;
  }

  private long delete(Session session, String condition) {
    return session.execute("delete from %s where %s".formatted(load.target(), condition));
  }

  /** No input row is to blame when these fail, so there is nothing to isolate. */
  private long blocking(Supplier<Long> removal) {
    try {
      return removal.get();
    } catch (DatabaseException e) {
      if (e.failure().isCausedByRows()) {
        throw SluiceException.failed(
            "%s cannot delete from %s, so nothing was deleted: %s"
                .formatted(
                    load.clears() ? "clear_target" : "delete_missing",
                    load.plan().target().name(),
                    e.getMessage()),
            e);
      }
      throw e;
    }
  }

  private List<String> quoted(String alias, List<String> columns) {
    return Sql.of(alias, columns.stream().map(load.syntax()::quote).toList());
  }
}
