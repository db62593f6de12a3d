package io.sluice.connectors.lines;

import io.sluice.connectors.text.TextLines;
import io.sluice.connectors.text.Unpacked;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The lines of a text file or of a PDF that are not blank. */
interface LineSource extends Closeable {
  /** Null after the last. */
  @Nullable String next() throws IOException;

  /** The line's number, from 1. */
  long number();

  /** What a message calls the line. */
  default String place() {
    return "the line";
  }

  default boolean lacksLineEnd() {
    return false;
  }

  static boolean isPdf(SourceFile file) throws IOException {
    return Unpacked.start(file, 5).equals("%PDF-");
  }

  static LineSource open(SourceFile file, FileOptions options) throws IOException {
    return isPdf(file)
        ? new PdfLines(file, options.skip())
        : new PlainLines(TextLines.open(file, options.encoding()), options.skip());
  }

  /** The lines of a text file. */
  record PlainLines(TextLines lines, int skip) implements LineSource {
    @Override
    public @Nullable String next() throws IOException {
      if (lines.number() == 0) {
        lines.skip(skip);
      }
      for (lines.startRecord(); lines.next(); lines.startRecord()) {
        String text = lines.recordText();
        if (!text.isBlank() && !text.equals(String.valueOf(TextLines.END_OF_FILE_MARK))) {
          // A report's page begins with a form feed, which takes no column.
          return text.charAt(0) == '\f' ? text.substring(1) : text;
        }
      }
      return null;
    }

    @Override
    public long number() {
      return lines.number();
    }

    @Override
    public boolean lacksLineEnd() {
      return lines.lacksLineEnd();
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
