package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.StandardTargetWriter;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import java.util.List;
import java.util.stream.Collectors;

final class SqliteTargetWriter extends StandardTargetWriter {
  SqliteTargetWriter(Syntax syntax) {
    super(syntax);
  }

  /** OR ABORT overrides a table's own ON CONFLICT, which may delete other rows or skip this one. */
  @Override
  public long insert(Session session, TableShape target, List<String> columns, String rows) {
    return session.execute(
        insertInto(target, columns).replaceFirst("insert", "insert or abort") + " " + rows);
  }

  @Override
  public long delete(Session session, TableShape target, List<String> key, String rows) {
    String columns = key.stream().map(syntax::quote).collect(Collectors.joining(", "));
    return session.execute(
        "delete from %1$s where (%2$s) in (select %2$s from (%3$s))"
            .formatted(syntax.table(target.name()), columns, rows));
  }

  /** A row's number moves past explicit ones by itself. */
  @Override
  public boolean sequenceIsBehind(Session session, TableShape target, String column) {
    return false;
  }
}
