package io.sluice.connectors.postgresql;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** A bulk load through COPY: in binary as far as the types and the values allow, then as text. */
final class CopyLoad implements BulkLoader.Load {
  private static final int SEND_AT = 128 * 1024;

  // A table's row type is written when the table is made, and not when it is altered.
  private static final String TRAITS =
      """
      select coalesce(t.xmin = pg_current_xact_id_if_assigned()::xid, false)
          and not exists (select from pg_cursors where name <> ''),
        array(
          select atttypid::int from unnest(?::text[]) with ordinality named (name, place)
          left join pg_attribute on attrelid = c.oid and attname = name::name order by place)
      from pg_class c join pg_type t on t.oid = c.reltype where c.oid = ?::regclass""";

  private final Session session;
  private final String statement;
  private final Traits traits;
  private CopyBytes rows;
  private CopyIn copy;

  /**
   * What the table allows.
   *
   * @param mayFreeze frozen rows spare their first reader from writing every page again
   * @param types those of the columns, if all have a binary form
   */
  private record Traits(boolean mayFreeze, Optional<List<BinaryType>> types) {}

  CopyLoad(Session session, TableName table, List<Column> columns) {
    this.session = session;
    Syntax syntax = session.dialect().syntax();
    List<String> names = columns.stream().map(Column::name).toList();
    statement =
        "copy %s (%s) from stdin"
            .formatted(syntax.table(table), Sql.list(names.stream().map(syntax::quote).toList()));
    traits = traits(session, syntax.table(table), names);
    rows = traits.types().<CopyBytes>map(BinaryCopyBytes::new).orElseGet(TextCopyBytes::new);
    copy = start();
  }

  /**
   * The session's own statements each leave a cursor open until the next one, and an open cursor
   * forbids freezing.
   */
  private static Traits traits(Session session, String table, List<String> names) {
    try (PreparedStatement query = session.connection().prepareStatement(TRAITS)) {
      query.setFetchSize(0);
      query.setObject(1, names.toArray(String[]::new));
      query.setString(2, table);
      try (ResultSet row = query.executeQuery()) {
        row.next();
        List<BinaryType> types =
            Stream.of((Integer[]) row.getArray(2).getArray())
                .filter(Objects::nonNull)
                .flatMap(oid -> BinaryType.of(oid).stream())
                .toList();
        return new Traits(
            row.getBoolean(1), Optional.of(types).filter(found -> found.size() == names.size()));
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void add(@Nullable String[] values) {
    if (!rows.add(values)) {
      finish();
      rows = new TextCopyBytes();
      copy = start();
      rows.add(values);
    }
    if (rows.length() >= SEND_AT) {
      send();
    }
  }

  @Override
  public void finish() {
    rows.end();
    send();
    try {
      copy.endCopy();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private CopyIn start() {
    try {
      return session
          .connection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn(
              "%s (format %s, freeze %s)".formatted(statement, rows.format(), traits.mayFreeze()));
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private void send() {
    session.throwIfCancelled();
    try {
      copy.writeToCopy(rows.array(), 0, rows.length());
      rows.clear();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
