package io.sluice.connectors.delimited;

import io.sluice.connectors.text.TextLines;
import io.sluice.core.Plurals;
import io.sluice.core.source.FileRecords;
import io.sluice.core.source.SourceFile;
import io.sluice.core.source.StorableText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class DelimitedRecords implements FileRecords {
  /** Old DOS programs end a file with this character. */
  private static final String END_OF_FILE_MARK = "\u001a";

  private final TextLines lines;
  private final RecordParser parser;
  private final Fields fields;
  private final Layout layout;
  private @Nullable String malformed;

  DelimitedRecords(SourceFile file, TextLines lines, Layout layout) {
    this.lines = lines;
    this.layout = layout;
    this.parser = new RecordParser(file, lines, layout.separator());
    this.fields = parser.fields();
  }

  @Override
  public boolean next() throws IOException {
    if (lines.number() == 0) {
      lines.skip(layout.linesAbove());
    }
    do {
      if (!parser.next()) {
        return false;
      }
    } while (parser.isBlank() || (fields.count() == 1 && END_OF_FILE_MARK.equals(fields.get(0))));
    if (parser.isBroken() && parser.spansLines()) {
      parser.releaseSwallowedRows(layout.width());
    }
    String fault = fault();
    malformed = fault == null ? null : fault + ": " + lines.recordText();
    return true;
  }

  private @Nullable String fault() {
    if (parser.isBroken()) {
      return "the row has broken quoting";
    }
    if (fields.count() != layout.width()) {
      return wrongCount(fields.count(), layout.width());
    }
    for (int field = layout.names().size(); field < layout.width(); field++) {
      String surplus = fields.get(field);
      if (surplus != null && !surplus.isBlank()) {
        return wrongCount(field + 1, layout.names().size());
      }
    }
    return lines.recordHasNul() ? StorableText.FAULT : null;
  }

  private static String wrongCount(int found, int expected) {
    return "the row has " + Plurals.count(found, "field") + " instead of " + expected;
  }

  @Override
  public @Nullable String value(int field) {
    return fields.get(field);
  }

  @Override
  public boolean isTyped(int field) {
    return false;
  }

  @Override
  public @Nullable String malformed() {
    return malformed;
  }

  @Override
  public boolean lacksLineEnd() {
    return lines.lacksLineEnd();
  }

  @Override
  public long line() {
    return lines.recordLine();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
