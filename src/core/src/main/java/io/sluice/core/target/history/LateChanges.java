package io.sluice.core.target.history;

import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.sql.Sql;
import java.util.Map;

/**
 * Turns a key's versions into the intervals of its {@link Timeline}. No two overlap at any moment
 * on the way.
 */
record LateChanges(VersionTable table, Timeline timeline, VersionWrites writes) {
  static final String IS_SHORTER =
      "not i.sl_ended and (i.sl_end < v.sl_to or (v.sl_to is null and i.sl_end is not null))";
  private static final String IS_LONGER =
      "i.sl_end > v.sl_to or (i.sl_end is null and v.sl_to is not null)";

  /** What follows {@code from} for the intervals {@code i} that continue a version {@code v}. */
  static String continued(Timeline timeline, String condition) {
    return "%s i join %s v on %s and v.sl_from = i.sl_owner where (%s)"
        .formatted(
            timeline.after(), timeline.before(), timeline.table().sameKey("v", "i"), condition);
  }

  void write() {
    // Without a surrogate key a version is known by its start, so one that moves is another one.
    String isReplaced = table.surrogate().isEmpty() ? "i.sl_at <> i.sl_owner" : Sql.FALSE;
    writes.delete("v", continued(timeline, Sql.or("i.sl_ended", isReplaced)));
    writes.update(
        "v",
        table.ending("i.sl_end"),
        continued(timeline, Sql.and(IS_SHORTER, Sql.not(isReplaced))));
    String isCorrected =
        table.differ(
            table.tracked(),
            column -> "i." + table.held(column),
            column -> "v." + table.held(column));
    // DuckDB refuses to set an indexed column of a row that has children, even to its own value.
    Map<String, String> moved = reshaped();
    moved.put(table.time().name(), "i.sl_at");
    writes.update(
        "v",
        moved,
        continued(
            timeline, Sql.and("not i.sl_ended", Sql.not(isReplaced), "i.sl_at <> i.sl_owner")));
    writes.update(
        "v",
        reshaped(),
        continued(
            timeline,
            Sql.and("not i.sl_ended and i.sl_at = i.sl_owner", Sql.or(IS_LONGER, isCorrected))));
    table.overwritten().forEach(this::overwrite);

    writes.insert(
        "i",
        "i.sl_end",
        this::inserted,
        "%s i join %s n on %s and n.sl_at = i.sl_newest left join %s v on %s and v.sl_from = i.sl_owner where not i.sl_ended and %s"
            .formatted(
                timeline.after(),
                timeline.points(),
                table.sameKey("n", "i"),
                timeline.before(),
                table.sameKey("v", "i"),
                Sql.or("i.sl_owner is null", isReplaced)));
  }

  /** A version that takes the place of a moved one keeps what that would have kept. */
  private String inserted(TableColumn column) {
    String value = table.held(column);
    if (table.overwrittenNames().contains(column.name())) {
      return "n." + value;
    }
    return table.tracked().stream().anyMatch(tracked -> tracked.column().equals(column))
        ? "i." + value
        : "case when v.sl_from is null then i.%1$s else v.%1$s end".formatted(value);
  }

  private Map<String, String> reshaped() {
    Map<String, String> values = table.ending("i.sl_end");
    table
        .tracked()
        .forEach(column -> values.put(column.name(), "i." + table.held(column.column())));
    return values;
  }

  private void overwrite(MappedColumn column) {
    String value = table.held(column.column());
    writes.overwrite(
        "n",
        Map.of(column.name(), "n." + value),
        "%s n where sl_at = sl_newest and sl_row is not null and %s and exists (select 1 from %s v where %s and %s)"
            .formatted(
                timeline.points(),
                Sql.not(column.isOmitted()),
                table.versions(),
                table.sameKey("v", "n"),
                table
                    .load()
                    .conversions()
                    .differ("v." + value, "n." + value, column.column().type())));
  }
}
