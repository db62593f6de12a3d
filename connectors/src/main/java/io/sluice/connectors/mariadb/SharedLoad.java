package io.sluice.connectors.mariadb;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new table over two connections, which take batches in turn. One batch needs no second.
 */
final class SharedLoad implements BulkLoader.Load {
  /** In the measure of {@link BulkLoader#sizeOf}. */
  private static final int BATCH_SIZE = 1_000_000;

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private final BulkLoader loader;

  /** At most one batch, so that the second connection never waits. An empty one ends its work. */
  private final BlockingQueue<List<@Nullable String[]>> offered = new LinkedBlockingQueue<>();

  private List<@Nullable String[]> rows = new ArrayList<>();
  private long size;
  private boolean offeredLast;
  private @Nullable Sharing sharing;

  private record Sharing(SharedTable table, SecondConnection second) {}

  SharedLoad(Session session, TableName table, List<Column> columns, BulkLoader loader) {
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.loader = loader;
  }

  @Override
  public void add(@Nullable String[] values) {
    rows.add(values.clone());
    size += BulkLoader.sizeOf(values);
    if (size >= BATCH_SIZE) {
      send(sharing == null ? share() : sharing);
    }
  }

  @Override
  public void finish() {
    if (sharing == null) {
      write(session, table, rows);
      return;
    }
    offered.add(List.of());
    write(session, sharing.table().name(), rows);
    sharing.second().finish();
    sharing.table().publish();
  }

  @Override
  public void close() {
    if (sharing != null) {
      sharing.second().close();
      offered.add(List.of());
    }
  }

  private Sharing share() {
    SharedTable shared = SharedTable.toBecome(session, table);
    shared.adopt();
    sharing =
        new Sharing(shared, new SecondConnection(session, other -> help(other, shared.name())));
    return sharing;
  }

  private void send(Sharing between) {
    if (between.second().hasEnded()) {
      // Only a failure ends it early, and that may have lost rows. This throws it.
      between.second().finish();
    }
    // The session takes every other batch at least, or a slow source would leave it idle until it
    // is cut off. It also takes those with a huge row, of which the heap holds few.
    offeredLast =
        !offeredLast && size < 2 * BATCH_SIZE && between.second().isAtWork() && offered.isEmpty();
    if (offeredLast) {
      offered.add(rows);
    } else {
      write(session, between.table().name(), rows);
    }
    rows = new ArrayList<>(rows.size());
    size = 0;
  }

  private long help(Session other, TableName shared) {
    other.atEnd(() -> other.execute("rollback"));
    try {
      long written = 0;
      for (List<@Nullable String[]> batch = offered.take();
          !batch.isEmpty();
          batch = offered.take()) {
        // A batch may be many statements, and each commit waits for the disk.
        other.execute("start transaction");
        write(other, shared, batch);
        other.execute("commit");
        written += batch.size();
      }
      return written;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for rows");
    }
  }

  private void write(Session writer, TableName into, List<@Nullable String[]> batch) {
    try (BulkLoader.Load load = loader.open(writer, into, columns)) {
      batch.forEach(load::add);
      load.finish();
    }
  }
}
