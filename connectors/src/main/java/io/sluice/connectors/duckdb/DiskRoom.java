package io.sluice.connectors.duckdb;

import java.io.File;
import java.sql.SQLException;

/**
 * Keeps a commit from beginning on a full disk. If DuckDB 1.5 cannot write the end of its log, and
 * the transaction has replaced a row under a unique key, it aborts the whole process.
 */
final class DiskRoom {
  private static final long LEAST_BYTES = 1 << 20;

  private final File file;

  /** The file is empty for a database in memory. */
  DiskRoom(String file) {
    this.file = new File(file);
  }

  void require() throws SQLException {
    // Both are 0 where there is no file, or its file system does not tell.
    if (file.getUsableSpace() < LEAST_BYTES && file.getTotalSpace() > 0) {
      throw new SQLException(
          "IO Error: No space left on the disk of %s: a commit needs 1 MB. Free some"
              .formatted(file));
    }
  }
}
