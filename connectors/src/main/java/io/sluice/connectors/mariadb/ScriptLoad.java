package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.BatchLoad;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bulk load for MySQL, which has no bulk protocol. It runs an insert of thousands of rows more
 * slowly than many of a hundred, so each round trip is a script of short ones.
 */
final class ScriptLoad implements BulkLoader.Load {
  /** In the measure of {@link BulkLoader#sizeOf}. Any text of this size fits a packet of 4 MB. */
  private static final int SEND_AT = 1_000_000;

  private static final int VALUES_IN_A_STATEMENT = 1_500;

  /** The server cannot prepare a script, should the url ask for {@code useServerPrepStmts}. */
  private static final String IN_THE_DRIVER = "/*client prepare*/";

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private final BatchLoad.Binder binder;
  private final List<@Nullable String[]> rows = new ArrayList<>();
  private long size;

  ScriptLoad(Session session, TableName table, List<Column> columns, BatchLoad.Binder binder) {
    this.session = session;
    this.table = table;
    this.columns = List.copyOf(columns);
    this.binder = binder;
  }

  @Override
  public void add(@Nullable String[] values) {
    rows.add(values.clone());
    size += BulkLoader.sizeOf(values);
    if (size >= SEND_AT) {
      finish();
    }
  }

  @Override
  public void finish() {
    session.throwIfCancelled();
    if (rows.isEmpty()) {
      return;
    }
    int[] named = columnsWithValues();
    try (PreparedStatement inserts = session.connection().prepareStatement(script(named))) {
      int position = 1;
      for (@Nullable String[] row : rows) {
        for (int column : named) {
          binder.bindOrNull(inserts, position++, row[column], columns.get(column).type());
        }
      }
      inserts.execute();
    } catch (SQLException e) {
      throw session.failure(e);
    }
    rows.clear();
    size = 0;
  }

  @Override
  public void close() {}

  private int[] columnsWithValues() {
    return IntStream.range(0, columns.size())
        .filter(column -> column == 0 || rows.stream().anyMatch(row -> row[column] != null))
        .toArray();
  }

  private String script(int[] named) {
    Syntax syntax = session.dialect().syntax();
    String insert =
        IntStream.of(named)
            .mapToObj(column -> syntax.quote(columns.get(column).name()))
            .collect(
                Collectors.joining(", ", "insert into " + syntax.table(table) + " (", ") values "));
    String row = "(" + String.join(",", Collections.nCopies(named.length, "?")) + ")";
    int most = Math.max(1, VALUES_IN_A_STATEMENT / named.length);
    StringJoiner script = new StringJoiner(";", IN_THE_DRIVER, "");
    for (int left = rows.size(); left > 0; left -= most) {
      script.add(insert + String.join(",", Collections.nCopies(Math.min(left, most), row)));
    }
    return script.toString();
  }
}
