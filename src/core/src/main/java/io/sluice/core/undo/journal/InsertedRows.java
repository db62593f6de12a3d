package io.sluice.core.undo.journal;

import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.undo.journal.Images.Side;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Keeps inserted rows as they stand in their table, with all that the database has filled in. */
record InsertedRows(Session session, TableShape table, Images images) {

  record Counted(long written, long kept) {}

  Counted keep(List<String> columns, String rows, LongSupplier write) {
    OptionalLong copied =
        session
            .dialect()
            .targetWriter()
            .insertAndCopy(session, table, columns, rows, images.insert(session, Side.AFTER));
    if (copied.isPresent()) {
      return new Counted(copied.getAsLong(), copied.getAsLong());
    }
    List<String> identity = Identities.of(session, table, images);
    boolean bringsIdentity = !identity.isEmpty() && columns.containsAll(identity);
    // Set aside first, since the query may give other rows once they are in the table.
    Images brought = images.only(bringsIdentity ? identity : columns);
    brought.add(session, Side.PENDING, "(" + rows + ") s");
    Counted counted =
        bringsIdentity
            ? among(brought.hasEqual(session, Side.PENDING), write)
            : withoutIdentity(columns, brought.hasCopy(session, Side.PENDING), write);
    images.remove(session, Side.PENDING);
    return counted;
  }

  /**
   * A rising number tells new rows from old ones without a scan, also if a trigger changes them.
   */
  private Counted withoutIdentity(List<String> columns, String isBrought, LongSupplier write) {
    Optional<String> beyondTheLast =
        table.columns().stream()
            .filter(
                column ->
                    column.fill() == TableColumn.Fill.IDENTITY
                        && column.type().kind() == SqlType.Kind.INTEGER)
            .map(TableColumn::name)
            .filter(name -> !columns.contains(name))
            .filter(
                name -> !session.dialect().targetWriter().sequenceIsBehind(session, table, name))
            .findFirst()
            .map(this::beyondTheLast);
    if (beyondTheLast.isPresent()) {
      return among(
          Sql.and(beyondTheLast.get(), table.hasHiddenRules() ? Sql.TRUE : isBrought), write);
    }
    images.add(session, Side.BEFORE, where(isBrought));
    long written = write.getAsLong();
    long kept =
        images.add(
            session,
            Side.AFTER,
            images.surplus(session, where(isBrought), images.from(session, Side.BEFORE)));
    images.remove(session, Side.BEFORE);
    return new Counted(written, kept);
  }

  private String beyondTheLast(String name) {
    String column = session.dialect().syntax().quote(name);
    return session
        .first("select max(%s) from %s".formatted(column, where(Sql.TRUE)), row -> row.getString(1))
        .map(last -> column + " > " + last)
        .orElse(Sql.TRUE);
  }

  private Counted among(String isNew, LongSupplier write) {
    long written = write.getAsLong();
    return new Counted(written, images.add(session, Side.AFTER, where(isNew)));
  }

  private String where(String condition) {
    return session.dialect().syntax().table(table.name()) + " where " + condition;
  }
}
