package io.sluice.connectors.delimited;

import io.sluice.connectors.text.TextLines;
import io.sluice.core.Plurals;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class DelimitedRecords implements FileRecords {
  /** It has a line of its own where lines were added after it. */
  private static final String END_OF_FILE_MARK = String.valueOf(TextLines.END_OF_FILE_MARK);

  private final TextLines lines;
  private final RecordParser parser;
  private final Fields fields;
  private final Layout layout;
  private final @Nullable Pattern delimiterIfQuotesAreInDoubt;
  private @Nullable String malformed;
  private @Nullable String remedy;

  DelimitedRecords(SourceFile file, TextLines lines, Layout layout, boolean quotesInDoubt) {
    this.delimiterIfQuotesAreInDoubt =
        quotesInDoubt
            ? Pattern.compile(String.valueOf(layout.separator().delimiter()), Pattern.LITERAL)
            : null;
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
    remedy = fault == null || lines.recordHasNul() ? null : parser.remedy(layout.width());
    String advice = remedy == null ? "" : " (" + remedy + " on the source may mend it)";
    malformed = fault == null ? null : fault + advice + ": " + lines.recordText();
    return true;
  }

  @Override
  public @Nullable String remedy() {
    return remedy;
  }

  @Override
  public List<List<String>> linesAsRows() {
    if (!parser.spansLines() || parser.isBroken() || delimiterIfQuotesAreInDoubt == null) {
      return List.of();
    }
    List<List<String>> rows = fields.cellsByLine(delimiterIfQuotesAreInDoubt);
    rows.replaceAll(cells -> cells.size() == layout.width() ? cells : List.of());
    return rows;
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
