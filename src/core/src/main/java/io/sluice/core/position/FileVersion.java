package io.sluice.core.position;

import io.sluice.core.Digests;
import io.sluice.core.input.file.RowsDigest;
import io.sluice.spi.source.SourceFile;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One content of a file. It is stored as its {@link #text}: {@code
 * HASH[:ROWS:DIGEST[:copy]][@SEEN]}.
 *
 * @param hash of its bytes
 * @param rows null in a step that updates, and where an earlier release loaded it
 * @param isCopy whether it was passed over, because another file had brought the same rows
 * @param seen a hash of how its server showed it, by which it is known again without a download
 */
record FileVersion(String hash, @Nullable RowsDigest rows, boolean isCopy, @Nullable String seen) {

  static FileVersion of(SourceFile file, String hash, @Nullable RowsDigest rows, boolean isCopy) {
    return new FileVersion(hash, rows, isCopy, seenIn(file).orElse(null));
  }

  /** Short, since the whole text may have 128 characters. */
  private static Optional<String> seenIn(SourceFile file) {
    return file.content().version().map(version -> Digests.shortHash(version, 12));
  }

  boolean isSeenIn(SourceFile file) {
    return seen != null && seenIn(file).equals(Optional.of(seen));
  }

  static FileVersion parse(String text) {
    String[] ownAndSeen = text.split("@", 2);
    String[] parts = ownAndSeen[0].split(":", -1);
    return new FileVersion(
        parts[0],
        parts.length < 3 ? null : new RowsDigest(Long.parseLong(parts[1]), parts[2]),
        parts.length > 3,
        ownAndSeen.length > 1 ? ownAndSeen[1] : null);
  }

  String text() {
    String own =
        rows == null
            ? hash
            : "%s:%s:%s%s".formatted(hash, rows.count(), rows.hash(), isCopy ? ":copy" : "");
    return seen == null ? own : own + "@" + seen;
  }
}
