package io.sluice.connectors.delimited;

import io.sluice.connectors.text.TextLines;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.Header;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The top of a delimited file, from which its layout is worked out.
 *
 * @param linesAbove the lines that come before the text
 * @param announced the delimiter of a first line such as {@code sep=;}, which Excel understands
 * @param fault what ended the sample early; it matters here only if it hides the header
 */
record Sample(
    SourceFile file,
    String text,
    long linesAbove,
    @Nullable Character announced,
    @Nullable SluiceException fault) {

  private static final int ENOUGH_CHARACTERS = 1 << 18;
  private static final String ANNOUNCEMENT = "sep=";

  static Sample read(SourceFile file, FileOptions options) throws IOException {
    StringBuilder text = new StringBuilder();
    long linesAbove = options.skip();
    Character announced = null;
    SluiceException fault = null;
    try (TextLines lines = TextLines.open(file, options.encoding())) {
      lines.skip(linesAbove);
      int taken = 0;
      while (taken < Header.SAMPLE_ROWS && text.length() < ENOUGH_CHARACTERS) {
        lines.startRecord();
        if (!lines.next()) {
          break;
        }
        String line = lines.recordText();
        if (taken == 0 && line.isBlank()) {
          linesAbove++;
        } else if (taken == 0 && isAnnouncement(line)) {
          announced = line.charAt(ANNOUNCEMENT.length());
          linesAbove++;
        } else {
          text.append(line).append('\n');
          taken += line.isBlank() ? 0 : 1;
        }
      }
    } catch (SluiceException e) {
      fault = e;
    }
    return new Sample(file, text.toString(), linesAbove, announced, fault);
  }

  private static boolean isAnnouncement(String line) {
    return line.length() == ANNOUNCEMENT.length() + 1
        && line.regionMatches(true, 0, ANNOUNCEMENT, 0, ANNOUNCEMENT.length())
        && !line.endsWith("\"");
  }

  /**
   * A row of the sample.
   *
   * @param lastLine the line of the file on which it ends
   */
  record Row(Header.Row cells, long lastLine, boolean broken) {}

  /** The rows that are not blank. One with broken quoting is one cell, as a title would be. */
  List<Row> split(Separator separator) throws IOException {
    List<Row> rows = new ArrayList<>();
    TextLines lines = TextLines.of(file, text);
    RecordParser parser = new RecordParser(file, lines, separator);
    boolean afterBlank = false;
    try {
      while (parser.next()) {
        List<String> cells =
            parser.isBroken() ? List.of(lines.recordText()) : parser.fields().cells();
        Header.Row row = new Header.Row(linesAbove + lines.recordLine(), cells, afterBlank);
        afterBlank = row.span() == 0 && cells.size() == parser.fields().count();
        if (!afterBlank) {
          rows.add(new Row(row, linesAbove + lines.number(), parser.isBroken()));
        }
      }
    } catch (SluiceException quoteLeftOpen) {
      // The sample may end inside a field. Whether the quote closes shows when the rows are read.
    }
    return rows;
  }

  /** Whether a space follows every delimiter, in the header and in rows, but for a quote. */
  boolean isPadded(Separator separator, long headerLine) {
    char delimiter = separator.delimiter();
    List<String> lines =
        text.lines().skip(headerLine - linesAbove - 1).filter(line -> !line.isBlank()).toList();
    return delimiter != ' '
        && lines.size() > 1
        && lines.get(0).contains(delimiter + " ")
        && lines.stream().skip(1).anyMatch(line -> line.contains(delimiter + " "))
        && lines.stream().allMatch(line -> isPadded(line, delimiter, separator.quote()));
  }

  private static boolean isPadded(String line, char delimiter, char quote) {
    boolean quoted = false;
    for (int i = 0; i < line.length() - 1; i++) {
      quoted ^= line.charAt(i) == quote;
      char next = line.charAt(i + 1);
      if (!quoted
          && line.charAt(i) == delimiter
          && next != ' '
          && next != quote
          && next != delimiter) {
        return false;
      }
    }
    return true;
  }
}
