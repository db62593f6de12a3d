package io.sluice.core.target.upsert;

import io.sluice.core.SluiceException;
import io.sluice.core.check.Missing;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Keys;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.MissingRows;
import io.sluice.core.target.TargetTables;
import io.sluice.core.target.WriteRefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deletes the target rows that a full extract lacks. */
record Removals(PlannedStep load) {
  /** Deletes those of one level, and returns their number. */
  long remove(Session session, int level) {
    return WriteRefusedException.blamingNoRow(
        "delete_missing cannot delete from %s, so nothing was deleted"
            .formatted(load.plan().target().name()),
        () -> delete(session, level));
  }

  /** Names the first that another table still refers to, which not every database does. */
  void requireUnreferenced(Session session) {
    Keys keys = load.keys();
    Map<String, String> shown = new LinkedHashMap<>();
    keys.columns()
        .forEach(
            key ->
                shown.put(
                    key.name(),
                    load.conversions().asText("m." + key.value(), key.column().type())));
    for (TableShape.ForeignKey reference : load.plan().target().referencedBy()) {
      if (reference.cascades() || reference.referencesItself()) {
        continue;
      }
      Optional<String> key =
          session.first(
              "select %s from %s m join %s t on %s where exists (select 1 from %s c where %s) limit 1"
                  .formatted(
                      load.texts().shown(shown),
                      Missing.table(load),
                      load.target(),
                      Sql.equal(Sql.of("m", keys.values()), quoted("t", keys.names())),
                      load.syntax().table(reference.child()),
                      Sql.equal(
                          quoted("c", reference.columns()),
                          quoted("t", reference.parentColumns()))),
              row -> row.getString(1));
      if (key.isPresent()) {
        throw SluiceException.failed(
            "delete_missing cannot delete the row with %s: %s still refers to it (%s). Delete those rows first, or keep the row in the source"
                .formatted(key.get(), reference.child(), reference.name()));
      }
    }
  }

  private long delete(Session session, int level) {
    TargetTables tables = new TargetTables(session, load);
    TableShape target = load.plan().target();
    Keys keys = load.keys();
    List<String> names = load.quoted(keys.names());
    String rows = "%s where sl_level = %d".formatted(Missing.table(load), level);
    String found =
        "select distinct %s from %s".formatted(Sql.list(Sql.named(keys.values(), names)), rows);
    String slice = MissingRows.slice(session, load);
    // Where a key is not unique, rows outside the slice may share it.
    long deleted =
        keys.unique() || slice.equals(Sql.TRUE)
            ? tables.delete(target, keys.names(), found)
            : tables.deleteWhere(
                target, Sql.and(slice, "(%s) in (%s)".formatted(Sql.list(names), found)));
    // No input row has a null key, and no comparison finds one.
    if (session.exists(rows + " and " + SystemColumn.KEY + " is null")) {
      deleted += tables.deleteWhere(target, Sql.and(slice, Sql.not(Sql.noneNull(names))));
    }
    return deleted;
  }

  private List<String> quoted(String alias, List<String> columns) {
    return Sql.of(alias, load.quoted(columns));
  }
}
