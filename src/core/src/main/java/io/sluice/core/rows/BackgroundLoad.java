package io.sluice.core.rows;

import io.sluice.core.database.BulkLoader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a bulk load from a second thread, so that the next rows are read and converted while the
 * database takes these in. A load of one batch starts no thread.
 */
final class BackgroundLoad implements BulkLoader.Load {
  /** In the measure of {@link BulkLoader#sizeOf}. */
  private static final int BATCH_SIZE = 200_000;

  /** Enough for the reader to go on while a driver waits for the answer to a batch of its own. */
  private static final int MOST_WAITING = 2_000_000;

  private final BulkLoader.Load load;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(BackgroundLoad::daemon);
  private final Queue<Batch> handedOver = new ArrayDeque<>();
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
  private List<@Nullable String[]> rows = new ArrayList<>();
  private long size;
  private long waiting;
  private volatile boolean abandoned;

  private record Batch(CompletableFuture<Void> written, long size) {}

  BackgroundLoad(BulkLoader.Load load) {
    this.load = load;
  }

  @Override
  public void add(@Nullable String[] values) {
    rows.add(values.clone());
    size += BulkLoader.sizeOf(values);
    if (size >= BATCH_SIZE) {
      handOver();
    }
  }

  @Override
  public void finish() {
    await(last);
    write(rows);
    load.finish();
  }

  /** Waits for the other thread, since a connection serves one at a time. */
  @Override
  public void close() {
    abandoned = true;
    last.exceptionally(failure -> null).join();
    thread.shutdown();
    load.close();
  }

  private void handOver() {
    List<@Nullable String[]> batch = rows;
    // After a batch that has failed, none is written, and each fails alike.
    last = last.thenRunAsync(() -> write(batch), thread);
    handedOver.add(new Batch(last, size));
    waiting += size;
    rows = new ArrayList<>(batch.size());
    size = 0;
    while (waiting > MOST_WAITING) {
      Batch oldest = handedOver.remove();
      await(oldest.written());
      waiting -= oldest.size();
    }
  }

  private void write(List<@Nullable String[]> batch) {
    if (!abandoned) {
      batch.forEach(load::add);
    }
  }

  private static void await(CompletableFuture<Void> written) {
    try {
      written.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "sluice-bulk-load");
    thread.setDaemon(true);
    return thread;
  }
}
