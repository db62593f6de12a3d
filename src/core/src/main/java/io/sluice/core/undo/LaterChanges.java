package io.sluice.core.undo;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.undo.journal.Entry;
import io.sluice.core.undo.journal.Entry.Verb;
import io.sluice.core.undo.journal.Images;
import io.sluice.core.undo.journal.Images.Side;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the rows that others have changed since a run, and that its undo would overwrite or lose.
 */
record LaterChanges(
    Session session, List<WrittenTable> tables, LaterRuns later, Findings findings) {
  private static final int MOST_NAMED = 10;
  private static final int MOST_COLUMNS_SHOWN = 6;

  /** For fewer, comparing each with each is quicker than reading a large target. */
  private static final long MANY_ROWS = 1_000;

  void find() {
    for (WrittenTable table : tables) {
      changed(table);
      table.writes().stream()
          .filter(write -> write.verb() == Verb.DELETE)
          .forEach(write -> addedAgain(table, write));
      Stream.concat(table.shape().referencedBy().stream(), later.lookupsOf(table.shape()).stream())
          .forEach(reference -> newChildren(table, reference));
    }
  }

  /**
   * Going back through the writes, each takes its new rows away and gives its old ones back. The
   * table must have the copies that this needs.
   */
  private void changed(WrittenTable table) {
    Images images = table.images();
    String from =
        """
        (select %1$s, sl_side, sl_hash,
            sum(sl_side) over (partition by sl_hash order by sl_write desc, sl_side desc rows unbounded preceding) as sl_needed
          from (select %1$s, sl_write, sl_side, %2$s as sl_hash from %3$s) hashed) needed
        left join (select sl_other, count(*) as sl_copies from (select %2$s as sl_other from %4$s where %5$s) hashed group by sl_other) present
        on sl_other = sl_hash where sl_side = 1 and sl_needed > coalesce(sl_copies, 0)"""
            .formatted(
                images.names(session),
                images.hash(session),
                images.sql(session),
                table.sql(session),
                table.mayBeWritten(session));
    report(
        table,
        table.lastStep(),
        named(table.shape(), shownColumns(table), from, "changed or deleted since the run"));
  }

  private void addedAgain(WrittenTable table, Entry.Write delete) {
    List<String> identity = table.identity(session);
    List<String> key = identity.isEmpty() ? delete.key() : identity;
    if (key.isEmpty()) {
      return;
    }
    List<String> names = key.stream().map(session.dialect().syntax()::quote).toList();
    List<String> own = Sql.numbered("sl_own", key.size());
    String from =
        "%s t left join (select distinct %s from %s where sl_side = 1 and sl_write > %d) own on %s where %s is null and %s"
            .formatted(
                table.sql(session),
                Sql.list(Sql.named(names, own)),
                delete.images().sql(session),
                delete.number(),
                Sql.equal(own, names),
                own.get(0),
                delete.images().only(key).hasEqual(session, Side.BEFORE));
    Supplier<Optional<String>> rows =
        () -> named(table.shape(), key, from, "added again since the run's delete");
    report(
        table,
        delete.step(),
        delete.rows() < MANY_ROWS
            ? rows.get()
            : session.dialect().workspace().joiningWhole(session, rows));
  }

  /** Children that the run has written itself go before their parents do. */
  private void newChildren(WrittenTable table, TableShape.ForeignKey reference) {
    List<String> inserts =
        table.writes().stream()
            .filter(write -> write.verb() == Verb.INSERT)
            .map(write -> Long.toString(write.number()))
            .toList();
    if (inserts.isEmpty() || !table.images().columnNames().containsAll(reference.parentColumns())) {
      return;
    }
    String ownChildren =
        Sql.and(
            tables.stream()
                .filter(child -> child.shape().name().equals(reference.child()))
                .map(WrittenTable::images)
                .map(
                    images ->
                        "%1$s not in (select sl_hash from (select distinct %1$s as sl_hash from %2$s where sl_side = 1) hashes)"
                            .formatted(images.hash(session), images.sql(session)))
                .toList());
    // A parent that was only replaced comes back, unless its delete takes the children along.
    String parents =
        "select %1$s from %2$s group by %1$s having max(case when sl_write in (%3$s) then 1 else 0 end) = 1 and %4$s"
            .formatted(
                quoted(reference.parentColumns()),
                table.images().sql(session),
                Sql.list(inserts),
                reference.cascades() ? Sql.TRUE : "sum(sl_side) > 0");
    List<String> wanted =
        reference.columns().stream().map(session.dialect().syntax()::quote).toList();
    List<String> offered =
        reference.parentColumns().stream().map(session.dialect().syntax()::quote).toList();
    named(
            table.shape(),
            reference.parentColumns(),
            "(select distinct %s from %s where (%s) in (%s) and %s) parents"
                .formatted(
                    Sql.list(Sql.named(wanted, offered)),
                    session.dialect().syntax().table(reference.child()),
                    Sql.list(wanted),
                    parents,
                    ownChildren),
            "given children in %s since the run".formatted(reference.child()))
        .ifPresent(
            rows -> findings.obstacle(table.lastStep(), rows + later.thatWrote(reference.child())));
  }

  private void report(WrittenTable table, String step, Optional<String> named) {
    named.ifPresent(
        rows ->
            findings.obstacle(
                step,
                table.isSluices(session)
                    ? "A later run has built on what this one knew of its target."
                        + later.onTheTargetOf(step)
                    : rows + later.thatWrote(table.shape().name())));
  }

  /** A sentence that counts the rows of what follows {@code from}, and names the first. */
  private Optional<String> named(TableShape table, List<String> columns, String from, String how) {
    Map<String, String> texts = new LinkedHashMap<>();
    columns.forEach(
        name ->
            texts.put(
                name,
                session
                    .dialect()
                    .conversions()
                    .asText(session.dialect().syntax().quote(name), table.column(name).type())));
    record Named(String row, long all) {}
    List<Named> rows =
        session.list(
            "select %s as sl_shown, count(*) over () from %s order by 1 limit %d"
                .formatted(new Texts(session.dialect()).shown(texts), from, MOST_NAMED),
            row -> new Named(row.getString(1), row.getLong(2)));
    return rows.stream()
        .findFirst()
        .map(
            first ->
                "%s of %s %s been %s: %s%s."
                    .formatted(
                        Plurals.count(first.all(), "row"),
                        table.name(),
                        first.all() == 1 ? "has" : "have",
                        how,
                        rows.stream().map(Named::row).collect(Collectors.joining("; ")),
                        first.all() > rows.size() ? "; and more" : ""));
  }

  private List<String> shownColumns(WrittenTable table) {
    // The key that the step goes by says more than a surrogate does.
    Set<String> key = new LinkedHashSet<>(table.identity(session));
    table.writes().forEach(write -> key.addAll(write.key()));
    boolean telling =
        key.stream()
            .anyMatch(name -> table.shape().column(name).fill() != TableColumn.Fill.IDENTITY);
    return telling
        ? List.copyOf(key)
        : table.images().columnNames().stream().limit(MOST_COLUMNS_SHOWN).toList();
  }

  private String quoted(List<String> columns) {
    return Sql.list(columns.stream().map(session.dialect().syntax()::quote).toList());
  }
}
