package io.sluice.app.sheet;

import com.google.common.base.Throwables;
import io.sluice.core.database.Batch;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Writes one batch of rows on a thread of its own, while the caller reads the next. */
final class BackgroundWriter implements SheetWriter, AutoCloseable {
  private final SheetWriter sheet;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Batch<Line> batch = new Batch<>(this::write);
  private CompletableFuture<?> writing = CompletableFuture.completedFuture(null);

  private record Line(List<@Nullable String> values, Set<Integer> faulty) {}

  BackgroundWriter(SheetWriter sheet) {
    this.sheet = sheet;
  }

  @Override
  public void add(List<@Nullable String> values, Set<Integer> faulty) {
    batch.add(new Line(values, faulty), Batch.characters(values));
  }

  @Override
  public void finish() throws IOException {
    batch.flush();
    awaitWriting();
    sheet.finish();
  }

  /** After it, nothing more reaches the stream. */
  @Override
  public void close() {
    writing.exceptionally(reported -> null).join();
    thread.shutdown();
  }

  private void write(List<Line> lines) {
    awaitWriting();
    writing =
        CompletableFuture.runAsync(
            () -> lines.forEach(line -> sheet.add(line.values(), line.faulty())), thread);
  }

  private void awaitWriting() {
    try {
      writing.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw e;
    }
  }
}
