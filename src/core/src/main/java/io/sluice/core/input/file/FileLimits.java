package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.util.Locale;

/** The limits that keep any file within a small heap. */
public final class FileLimits {
  public static final int ROW_CHARACTERS = 10_000_000;
  public static final int COLUMNS = 4_096;

  private FileLimits() {}

  public static SluiceException rowTooLong(SourceFile file, long line) {
    return file.fault(
        line,
        String.format(
            Locale.ROOT,
            "the row is longer than the limit of %,d characters. Look there for a quote that never"
                + " closes, or for missing line ends.",
            ROW_CHARACTERS));
  }

  public static SluiceException tooManyColumns(SourceFile file) {
    return file.fault(
        String.format(
            Locale.ROOT,
            "there are more columns than the limit of %,d. Save only those that you need.",
            COLUMNS));
  }
}
