package io.sluice.core.target.history;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.target.TargetTables;
import java.util.List;

/**
 * The time of the earliest real row of each key that began as an inferred member, which its first
 * version does not show. They lie among the {@link Marks}, as those of a history of their own.
 */
record FirstRows(Session session, VersionTable table) {
  /** The join that gives the rows with this alias theirs; empty if the table has none. */
  String join(String alias) {
    return session.exists(stored())
        ? " left join %s f on f.history = %s and f.row_key = %s"
            .formatted(marks(), Sql.when(alias + ".sl_k0 is not null", id()), table.keyText(alias))
        : "";
  }

  /** That the time which a row has from the {@link #join} meets a comparison. */
  String is(String comparison) {
    return session.exists(stored()) ? time() + " " + comparison : Sql.FALSE;
  }

  /**
   * That a row has one at or after a constant time, given where it has its key. It needs no join.
   */
  String isFrom(List<String> key, String time) {
    String later = "%s and %s >= %s".formatted(stored(), time(), time);
    return session.exists(later)
        ? "((%s in (select row_key from %s)) is true)".formatted(table.keyText(key), later)
        : Sql.FALSE;
  }

  /** Notes the changes {@code c} of what follows {@code from}, in place of later ones. */
  void replace(String changes) {
    if (!session.exists(changes)) {
      return;
    }
    TargetTables tables = new TargetTables(session, table.load());
    String joined =
        "(select distinct %s as sl_key, %s as sl_text, c.sl_at from %s) c left join %s f on f.history = %s and f.row_key = c.sl_key"
            .formatted(
                table.keyText("c"),
                table.load().conversions().asText("c.sl_at", table.time().column().type()),
                changes,
                marks(),
                Sql.when("c.sl_key is not null", id()));
    tables.insert(
        shape(),
        List.of("history", "row_key", "marked_at", "kind"),
        "select %s as history, sl_key as row_key, sl_text as marked_at, 'F' as kind from %s and f.marked_at = c.sl_text where f.row_key is null"
            .formatted(id(), joined));
    tables.delete(
        shape(),
        List.of("history", "row_key", "marked_at"),
        "select distinct f.history, f.row_key, f.marked_at from %s where f.marked_at <> c.sl_text"
            .formatted(joined));
  }

  void forget() {
    new TargetTables(session, table.load()).deleteWhere(shape(), "history = " + id());
  }

  private String stored() {
    return "%s f where f.history = %s".formatted(marks(), id());
  }

  private String time() {
    return table.load().conversions().restore("f.marked_at", table.time().column().type());
  }

  private String id() {
    return table.id("first rows");
  }

  private String marks() {
    return table.load().database().work(Marks.MARKS);
  }

  private TableShape shape() {
    return session.dialect().catalog().find(session, marks()).orElseThrow();
  }
}
