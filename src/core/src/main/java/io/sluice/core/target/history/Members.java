package io.sluice.core.target.history;

import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;
import io.sluice.core.target.InferredMembers;
import java.util.Map;

/**
 * The {@link InferredMembers} of a history table. Each is a key's only version, and the first real
 * row fills it in place.
 */
record Members(Session session, VersionTable table) {
  /** That the key of the row with this alias is a member's. */
  String has(String alias) {
    return InferredMembers.ofTarget(session, table.load())
        .map(members -> members.has(table.key(alias)))
        .orElse(Sql.FALSE);
  }

  /**
   * Gives members the values of the earliest of their changes, which then changes nothing more.
   * They keep their start, since facts have found them there.
   */
  void fill(String changes, VersionWrites writes) {
    String isMember = has("c");
    if (isMember.equals(Sql.FALSE)) {
      return;
    }
    Map<String, String> values = table.ending("v.sl_to");
    values.put(table.time().name(), "coalesce(v.sl_from, c.sl_at)");
    table.values().forEach(column -> values.put(column.name(), "c." + table.brought(column)));
    writes.update(
        "v",
        values,
        "(select c.*, row_number() over (partition by %s order by sl_at, sl_row) as sl_nth from %s c where not sl_delete and %s) c join %s v on %s where c.sl_nth = 1 and not exists (select 1 from %4$s o where %6$s and o.sl_from <> v.sl_from)"
            .formatted(
                Sql.list(table.key()),
                changes,
                isMember,
                table.versions(),
                table.sameKey("v", "c"),
                table.sameKey("o", "c")));
  }

  void forget(String changes) {
    InferredMembers.ofTarget(session, table.load())
        .ifPresent(members -> members.forget(table.key("c"), changes + " c"));
  }
}
