package io.sluice.core.target.upsert;

import io.sluice.core.SluiceException;
import io.sluice.core.check.Missing;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.SoftDelete;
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

/** Deletes or marks the target rows that a full extract lacks. */
record Removals(PlannedStep load) {
  /** Removes those of one level, and returns their number. */
  long remove(Session session, int level) {
    String rows = "%s where sl_level = %d".formatted(Missing.table(load), level);
    SoftDelete soft = load.plan().softDelete();
    return WriteRefusedException.blamingNoRow(
        "delete_missing cannot delete from %s, so nothing was deleted"
            .formatted(load.plan().target().name()),
        () -> soft == null ? delete(session, rows) : set(session, soft.marks(), rows));
  }

  /** Gives the rows that have come back, whose keys follow {@code from}, their defaults again. */
  void unmark(Session session, String rows) {
    SoftDelete soft = load.plan().softDelete();
    if (soft != null && !soft.defaults().isEmpty()) {
      set(session, soft.defaults(), rows);
    }
  }

  /** Names the first that another table still refers to, which not every database does. */
  void requireUnreferenced(Session session) {
    firstReferenced(session, Missing.table(load).toString())
        .ifPresent(
            why -> {
              throw SluiceException.failed(why);
            });
  }

  /** Says why the first of a relation's keys that has children cannot be deleted. */
  Optional<String> firstReferenced(Session session, String rows) {
    Map<String, String> shown = new LinkedHashMap<>();
    load.keys()
        .columns()
        .forEach(
            key ->
                shown.put(
                    key.name(),
                    load.conversions().asText("m." + key.value(), key.column().type())));
    return blocking().stream()
        .flatMap(
            reference ->
                session
                    .first(
                        "select %s from %s m join %s t on %s where exists (select 1 from %s c where %s) limit 1"
                            .formatted(
                                load.texts().shown(shown),
                                rows,
                                load.target(),
                                hasKey(),
                                load.syntax().table(reference.child()),
                                isChild(reference)),
                        row ->
                            "delete_missing cannot delete the row with %s: %s still refers to it (%s). Delete those rows first, or keep the row in the source"
                                .formatted(row.getString(1), reference.child(), reference.name()))
                    .stream())
        .findFirst();
  }

  /** The foreign keys of other tables that keep a row from being deleted. */
  List<TableShape.ForeignKey> blocking() {
    return load.plan().target().referencedBy().stream()
        .filter(reference -> !reference.cascades() && !reference.referencesItself())
        .toList();
  }

  /**
   * What follows {@code from} for the children of the target row with the key of a row {@code m}.
   */
  String children(TableShape.ForeignKey reference) {
    return "%s t join %s c on %s where %s"
        .formatted(
            load.target(), load.syntax().table(reference.child()), isChild(reference), hasKey());
  }

  /** The query for the keys of what follows {@code from}, under the target's names. */
  String keysOf(String rows) {
    return "select distinct %s from %s"
        .formatted(
            Sql.list(Sql.named(load.keys().values(), load.quoted(load.keys().names()))), rows);
  }

  /** Deletes those whose keys follow {@code from}, with a {@code where} at its end. */
  long delete(Session session, String rows) {
    TargetTables tables = new TargetTables(session, load);
    TableShape target = load.plan().target();
    Keys keys = load.keys();
    List<String> names = load.quoted(keys.names());
    String found = keysOf(rows);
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

  private long set(Session session, Map<String, String> values, String rows) {
    List<String> key = load.keys().names();
    List<String> columns = List.copyOf(values.keySet());
    return new TargetTables(session, load)
        .update(
            load.plan().target(),
            key,
            columns,
            "select %1$s, %2$s from %3$s %4$s where (%1$s) in (%5$s)"
                .formatted(
                    Sql.list(load.quoted(key)),
                    Sql.list(Sql.named(List.copyOf(values.values()), load.quoted(columns))),
                    load.target(),
                    load.checks().layers().alias(),
                    keysOf(rows)));
  }

  private String hasKey() {
    return Sql.equal(Sql.of("m", load.keys().values()), quoted("t", load.keys().names()));
  }

  private String isChild(TableShape.ForeignKey reference) {
    return Sql.equal(quoted("c", reference.columns()), quoted("t", reference.parentColumns()));
  }

  private List<String> quoted(String alias, List<String> columns) {
    return Sql.of(alias, load.quoted(columns));
  }
}
