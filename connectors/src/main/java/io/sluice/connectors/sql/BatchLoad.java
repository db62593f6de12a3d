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
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A bulk load as batches of one prepared statement, for drivers that send those quickly. */
public final class BatchLoad implements BulkLoader.Load {
  /** The characters of one batch, with {@link #VALUE_OVERHEAD} for each value. */
  private static final int SEND_AT = 2_000_000;

  private static final int VALUE_OVERHEAD = 20;

  private final Session session;
  private final List<Column> columns;
  private final PreparedStatement insert;
  private long pending;

  private final Binder binder;

  /** Gives a statement's parameter the value that a canonical text spells. */
  public interface Binder {
    void bind(PreparedStatement insert, int position, String text, SqlType type)
        throws SQLException;
  }

  public BatchLoad(Session session, TableName table, List<Column> columns, Binder binder) {
    this.binder = binder;
    this.session = session;
    this.columns = List.copyOf(columns);
    Syntax syntax = session.dialect().syntax();
    String sql =
        "insert into %s (%s) values (%s)"
            .formatted(
                syntax.table(table),
                columns.stream()
                    .map(Column::name)
                    .map(syntax::quote)
                    .collect(Collectors.joining(", ")),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    try {
      insert = session.connection().prepareStatement(sql);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void add(@Nullable String[] values) {
    try {
      for (int i = 0; i < values.length; i++) {
        String value = values[i];
        if (value == null) {
          insert.setNull(i + 1, Types.VARCHAR);
        } else {
          binder.bind(insert, i + 1, value, columns.get(i).type());
        }
        pending += VALUE_OVERHEAD + (value == null ? 0 : value.length());
      }
      insert.addBatch();
    } catch (SQLException e) {
      throw session.failure(e);
    }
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
