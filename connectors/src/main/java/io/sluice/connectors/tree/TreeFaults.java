package io.sluice.connectors.tree;

import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.CharConversionException;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;

/** What ends the reading of a document. */
final class TreeFaults {
  private TreeFaults() {}

  static SluiceException broken(SourceFile file, long line, Syntax syntax, Throwable cause) {
    String detail = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    if (cause instanceof CharacterCodingException
        || cause instanceof CharConversionException
        || detail.contains("Invalid UTF-8")) {
      return file.fault(
          line,
          "the bytes are not text in the document's encoding. Set `encoding` on the source, or save"
              + " the file as UTF-8.");
    }
    return file.fault(
        line,
        "the document is not well-formed %s, or is cut off (%s). Have it sent again."
            .formatted(syntax, detail.replaceFirst(" ?\\([^()]*\\[Source: .*", "")));
  }

  static SluiceException tooDeep(SourceFile file, long line) {
    return limit(
        file,
        line,
        "the document is nested deeper than the limit of %,d levels.",
        TreeCursor.DEEPEST);
  }

  static SluiceException tooLong(SourceFile file, long line) {
    return limit(
        file,
        line,
        "a row or value is longer than the limit of %,d characters. Does `rows` reach deep enough?",
        FileLimits.ROW_CHARACTERS);
  }

  private static SluiceException limit(SourceFile file, long line, String message, int limit) {
    return file.fault(line, String.format(Locale.ROOT, message, limit));
  }
}
