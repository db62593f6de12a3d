package io.sluice.core.rows;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one way in which rows that Sluice has in hand reach a table: the dialect's bulk load. */
public record RowLoader(Session session, TableName table, List<Column> columns) {

  /** Takes a row as canonical texts, one for each column. The caller may reuse the array. */
  @FunctionalInterface
  public interface Sink {
    void add(@Nullable String[] row);
  }

  /** Adds the rows that {@code rows} gives to the sink, and returns their number. */
  public long load(Consumer<Sink> rows) {
    return feed(session, session.dialect().bulkLoader().open(session, table, columns), rows);
  }

  /** The same for a load that the caller has opened. It is closed afterwards. */
  public static long feed(Session session, BulkLoader.Load opened, Consumer<Sink> rows) {
    long[] count = {0};
    try (BulkLoader.Load bulk = new BackgroundLoad(opened)) {
      rows.accept(
          row -> {
            session.throwIfCancelled();
            bulk.add(row);
            count[0]++;
          });
      bulk.finish();
    }
    return count[0];
  }

  /** Adds a row for each that a query over committed rows gives, and returns their number. */
  public long loadFrom(String query, Function<List<@Nullable String>, @Nullable String[]> row) {
    // A connection cannot stream in both directions at once.
    return load(
        sink ->
            session
                .database()
                .read(
                    reader -> {
                      session.dialect().locks().tie(reader, session);
                      reader.stream(query, all -> all.forEach(each -> sink.add(row.apply(each))));
                      return true;
                    }));
  }
}
