package io.sluice.core.target;

import io.sluice.core.check.Asides;
import io.sluice.core.check.MalformedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.Transform;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/**
 * The rejected rows of a full extract whose key cannot be read whole. Each could be any target row
 * that matches the parts which can, unless a lookup has shown that its key does not exist yet.
 */
record IncompleteKeys(PlannedStep load, Asides asides) {
  /** Takes the target rows that they could be out of the missing ones, and returns their number. */
  long spare(Session session, WorkTable missing) {
    WorkTable incomplete = load.table("incomplete");
    if (incomplete.fill(session, readableParts()) == 0) {
      return 0;
    }
    long spared = 0;
    for (List<String> parts : readableSets(session, incomplete)) {
      String only =
          Sql.and(
              load.keys().values().stream()
                  .map(value -> value + (parts.contains(value) ? " is not null" : " is null"))
                  .toList());
      // Target rows with a null in their key are deleted all together, and no input row is one.
      String couldBe =
          parts.isEmpty()
              ? Sql.TRUE
              : "sl_key is not null and (%1$s) in (select %1$s from %2$s where %3$s)"
                  .formatted(Sql.list(parts), incomplete, only);
      spared += session.execute("delete from %s where %s".formatted(missing, couldBe));
    }
    return spared;
  }

  /** The query for their keys, with a null for each part that cannot be read. */
  private String readableParts() {
    Transform transform = load.transform();
    Keys keys = load.keys();
    List<String> parts =
        keys.columns().stream()
            .map(
                column ->
                    Sql.when(
                        Sql.or(
                            Sql.not(column.isSpoiled()),
                            new MalformedRows(load).hasSound(column)
                                ? transform.isMalformed()
                                : Sql.FALSE),
                        column.value()))
            .toList();
    String missed =
        Sql.and(
            Sql.or(
                transform.lookups().stream()
                    .filter(Transform.Match::feedsKey)
                    .map(Transform.Match::missed)
                    .toList()),
            Sql.not(transform.isMalformed()));
    return "select distinct %s from %s m where %s"
        .formatted(
            Sql.list(Sql.named(parts, keys.values())),
            new MappedRows(load).relation(),
            Sql.and(
                SystemColumn.ERROR_ID.isNull(),
                Sql.not(Sql.noneNull(parts)),
                Sql.not(asides.isFiltered(load)),
                Sql.not(missed)));
  }

  /** Which parts are readable together. */
  private List<List<String>> readableSets(Session session, WorkTable incomplete) {
    List<String> values = load.keys().values();
    return session.list(
        "select distinct %s from %s"
            .formatted(
                Sql.list(values.stream().map(value -> value + " is not null").toList()),
                incomplete),
        row -> {
          List<String> parts = new ArrayList<>();
          for (int i = 0; i < values.size(); i++) {
            if (row.getBoolean(i + 1)) {
              parts.add(values.get(i));
            }
          }
          return parts;
        });
  }
}
