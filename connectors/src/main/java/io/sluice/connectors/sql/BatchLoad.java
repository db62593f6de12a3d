package io.sluice.connectors.sql;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A bulk load as batches of a prepared statement, for drivers that send those quickly. Half of the
 * staged columns are null in nearly all loads, so the statement names one only once it has a value.
 */
public final class BatchLoad implements BulkLoader.Load {
  /** The {@linkplain BulkLoader#sizeOf size} of one batch. */
  private static final int SEND_AT = 2_000_000;

  private final Session session;
  private final List<Column> columns;
  private final TableName table;
  private final BitSet named = new BitSet();
  private PreparedStatement insert;
  private long pending;

  private final Binder binder;

  /** Gives a statement's parameter the value that a canonical text spells. */
  public interface Binder {
    void bind(PreparedStatement insert, int position, String text, SqlType type)
        throws SQLException;

    default void bindOrNull(
        PreparedStatement insert, int position, @Nullable String text, SqlType type)
        throws SQLException {
      if (text == null) {
        insert.setNull(position, Types.VARCHAR);
      } else {
        bind(insert, position, text, type);
      }
    }
  }

  public BatchLoad(Session session, TableName table, List<Column> columns, Binder binder) {
    this.binder = binder;
    this.session = session;
    this.columns = List.copyOf(columns);
    this.table = table;
    named.set(0);
    insert = prepare();
  }

  private PreparedStatement prepare() {
    Syntax syntax = session.dialect().syntax();
    String sql =
        "insert into %s (%s) values (%s)"
            .formatted(
                syntax.table(table),
                named.stream()
                    .mapToObj(i -> syntax.quote(columns.get(i).name()))
                    .collect(Collectors.joining(", ")),
                String.join(", ", Collections.nCopies(named.cardinality(), "?")));
    try {
      return session.connection().prepareStatement(sql);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private void nameColumnsOf(@Nullable String[] values) {
    boolean grows = false;
    for (int i = named.nextClearBit(0); i < values.length; i = named.nextClearBit(i + 1)) {
      if (values[i] != null) {
        named.set(i);
        grows = true;
      }
    }
    if (grows) {
      finish();
      close();
      insert = prepare();
    }
  }

  @Override
  public void add(@Nullable String[] values) {
    nameColumnsOf(values);
    try {
      int position = 1;
      for (int i = 0; i >= 0; i = named.nextSetBit(i + 1), position++) {
        binder.bindOrNull(insert, position, values[i], columns.get(i).type());
      }
      insert.addBatch();
    } catch (SQLException e) {
      throw session.failure(e);
    }
    pending += BulkLoader.sizeOf(values);
    if (pending >= SEND_AT) {
      finish();
    }
  }

  @Override
  public void finish() {
    session.throwIfCancelled();
    try {
      insert.executeBatch();
      pending = 0;
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      insert.close();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
