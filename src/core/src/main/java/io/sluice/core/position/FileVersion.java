package io.sluice.core.position;

import io.sluice.core.input.file.RowsDigest;
import org.jspecify.annotations.Nullable;

/**
 * One content of a file. It is stored as its {@link #text}: {@code HASH[:ROWS:DIGEST[:copy]]}.
 *
 * @param hash of its bytes
 * @param rows null in a step that updates, and where an earlier release loaded it
 * @param isCopy whether it was passed over, because another file had brought the same rows
 */
record FileVersion(String hash, @Nullable RowsDigest rows, boolean isCopy) {

  static FileVersion parse(String text) {
    String[] parts = text.split(":", -1);
    return new FileVersion(
        parts[0],
        parts.length < 3 ? null : new RowsDigest(Long.parseLong(parts[1]), parts[2]),
        parts.length > 3);
  }

  String text() {
    return rows == null
        ? hash
        : "%s:%s:%s%s".formatted(hash, rows.count(), rows.hash(), isCopy ? ":copy" : "");
  }
}
