package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Watches young files on a server for signs that they are still being uploaded. An upload that
 * stalls does so within a line, so a text with no last line end is watched for longer.
 */
record UploadWatch(FileStore store, Function<Entry, Path> download) {
  /** Longer than a second, so that any write in it changes a time that has no fractions. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

  /** Their readers tell a part from the whole. */
  private static final Pattern SHOWS_ITS_END =
      Pattern.compile("(?is).*\\.(gz|zip|xlsx?|ods|parquet|pdf|xml|json)");

  Set<Entry> changing(List<Entry> young, Supplier<List<Entry>> listing) {
    Instant began = Instant.now();
    Set<Entry> changed = new HashSet<>();
    Set<Entry> watched = new HashSet<>(young);
    while (!watched.isEmpty()) {
      pause();
      Set<Entry> present = new HashSet<>(listing.get());
      young.stream().filter(file -> !present.contains(file)).forEach(changed::add);
      watched.removeIf(
          file -> changed.contains(file) || hasRested(file, began) || looksWhole(file));
    }
    return changed;
  }

  /** The server's clock may be ahead. */
  private boolean hasRested(Entry file, Instant began) {
    Instant since = file.modified().isBefore(began) ? file.modified() : began;
    return Instant.now().isAfter(since.plus(store.longestPause()));
  }

  private boolean looksWhole(Entry file) {
    if (SHOWS_ITS_END.matcher(file.path()).matches()) {
      return true;
    }
    try (InputStream bytes = Files.newInputStream(download.apply(file))) {
      // In UTF-16 a zero may follow the line end.
      bytes.skipNBytes(Math.max(0, file.size() - 2));
      byte[] end = bytes.readAllBytes();
      return end.length == 2 && (end[1] == '\n' || (end[0] == '\n' && end[1] == 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void pause() {
    try {
      Thread.sleep(BETWEEN_LOOKS.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SluiceException(SluiceException.Kind.TRANSIENT, "The worker was stopped", e);
    }
  }
}
