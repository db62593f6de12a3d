package io.sluice.core.undo;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.sql.Sql;
import io.sluice.core.undo.journal.Entry;
import io.sluice.core.undo.journal.Images;
import io.sluice.core.undo.journal.Images.Side;
import java.util.Collections;
import java.util.List;

/**
 * Takes one write back. Done from the last to the first, that leads a table only through states
 * which it has had before, so its constraints hold on the way.
 */
record RowReversal(Session session, WrittenTable table, Entry.Write write) {

  void perform() {
    verify(
        switch (write.verb()) {
          case INSERT -> removeNew();
          case UPDATE -> changeBack();
          case DELETE -> addOld();
        });
  }

  private long removeNew() {
    List<String> identity = table.identity(session);
    Images images = write.images();
    if (!identity.isEmpty()) {
      return writer()
          .delete(
              session, table.shape(), identity, images.only(identity).query(session, Side.AFTER));
    }
    // Nothing tells copies of a row apart, so all go, and those of other writers are added again.
    String copies = table.sql(session) + " where " + images.hasCopy(session, Side.AFTER);
    long others =
        images.add(
            session,
            Side.PENDING,
            images.surplus(session, copies, images.from(session, Side.AFTER)));
    long deleted = session.execute("delete from " + copies);
    if (others > 0) {
      deleted -= insert(images.query(session, Side.PENDING));
      images.remove(session, Side.PENDING);
    }
    return deleted;
  }

  private long changeBack() {
    List<String> identity = table.identity(session);
    List<String> key =
        table.shape().isUniqueOn(write.key(), session.dialect().syntax())
            ? write.key()
            : Collections.disjoint(identity, write.updated()) ? identity : List.of();
    if (key.isEmpty()) {
      verify(removeNew());
      return addOld();
    }
    Images images = write.images();
    return writer()
        .update(
            session,
            table.shape(),
            key,
            changeable().stream().filter(column -> !key.contains(column)).toList(),
            images.query(session, Side.BEFORE));
  }

  /**
   * A trigger may have changed any column. DuckDB has none, and refuses to set an indexed column of
   * a row with children even to its own value.
   */
  private List<String> changeable() {
    return session.dialect().can(Dialect.Capability.DELETE_WITH_CHILDREN)
        ? write.images().columnNames()
        : write.updated();
  }

  private long addOld() {
    String old = write.images().query(session, Side.BEFORE);
    List<TableShape.ForeignKey> references =
        table.shape().foreignKeys().stream()
            .filter(TableShape.ForeignKey::referencesItself)
            .toList();
    List<String> identity = table.identity(session);
    if (references.isEmpty()
        || identity.isEmpty()
        || session.dialect().can(Dialect.Capability.PARENTS_IN_ANY_ORDER)) {
      return insert(old);
    }
    String absent =
        "select * from (%s) o where not %s".formatted(old, isPresent(identity, identity));
    String parentsPresent =
        Sql.and(
            references.stream()
                .map(
                    reference ->
                        Sql.or(
                            Sql.not(Sql.noneNull(quoted("o", reference.columns()))),
                            Sql.equal(
                                quoted("o", reference.columns()),
                                quoted("o", reference.parentColumns())),
                            isPresent(reference.parentColumns(), reference.columns())))
                .toList());
    long inserted = 0;
    for (long level; (level = insert(absent + " and " + parentsPresent)) > 0; ) {
      inserted += level;
    }
    // The database says what is wrong with any that are left.
    return inserted + insert(absent);
  }

  /** That the table has a row with the values of the old row {@code o} in these columns. */
  private String isPresent(List<String> columns, List<String> values) {
    return "exists (select 1 from %s p where %s)"
        .formatted(table.sql(session), Sql.equal(quoted("p", columns), quoted("o", values)));
  }

  private long insert(String rows) {
    return writer().insert(session, table.shape(), write.images().columnNames(), rows);
  }

  private void verify(long rows) {
    if (rows != write.rows()) {
      throw SluiceException.failed(
          "it reports %d rows instead of %d, so a trigger or a rule is in the way"
              .formatted(rows, write.rows()));
    }
  }

  private TargetWriter writer() {
    return session.dialect().targetWriter();
  }

  private List<String> quoted(String alias, List<String> columns) {
    return Sql.of(alias, columns.stream().map(session.dialect().syntax()::quote).toList());
  }
}
