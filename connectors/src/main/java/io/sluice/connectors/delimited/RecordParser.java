package io.sluice.connectors.delimited;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.sluice.connectors.text.TextLines;
import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Splits lines into records with FastCSV, and carries on after one with broken quoting. */
final class RecordParser {
  private static final String ESCAPE_OPTION = "`escape: \"\\\\\"`";

  private final SourceFile file;
  private final TextLines lines;
  private final Separator separator;
  private final Fields fields;

  private LineFeed feed;
  private Iterator<Fields> records;
  private boolean broken;

  RecordParser(SourceFile file, TextLines lines, Separator separator) {
    this.file = file;
    this.lines = lines;
    this.separator = separator;
    this.fields = new Fields(separator.padded());
    this.feed = new LineFeed(lines, separator);
    this.records = parser(feed, separator, fields);
  }

  private static Iterator<Fields> parser(LineFeed feed, Separator separator, Fields fields) {
    return CsvReader.builder()
        .fieldSeparator(separator.delimiter())
        .quoteCharacter(separator.quote())
        .trimWhitespacesAroundQuotes(separator.padded())
        .allowExtraFields(true)
        .allowMissingFields(true)
        .build(fields, feed)
        .iterator();
  }

  /** Moves to the next record, blank ones included. */
  boolean next() throws IOException {
    if (broken) {
      feed = new LineFeed(lines, separator);
      records = parser(feed, separator, fields);
      broken = false;
    }
    lines.startRecord();
    try {
      if (!records.hasNext()) {
        return false;
      }
      records.next();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getCause() == null ? null : e.getCause().getMessage(), e);
    } catch (CsvParseException e) {
      if (e.getCause() instanceof SluiceException fault) {
        throw fault;
      }
      if (!(e.getCause() instanceof CsvParseException)) {
        throw e;
      }
      broken = true;
      return true;
    }
    if (feed.exhausted()) {
      throw file.fault(lines.recordLine(), whyUnfinished(lines.recordText()));
    }
    if (spansLines()) {
      fields.restoreLineEnds(lines.recordText());
    }
    if (separator.escapes()) {
      fields.resolveEscapes(separator);
    }
    return true;
  }

  private String whyUnfinished(String text) {
    if (text.indexOf(separator.quote()) < 0) {
      return "the file ends after an escaped line end. Fetch it again if it was cut off.";
    }
    boolean mayBeEscaped = !separator.escapes() && text.contains("\\" + separator.quote());
    return "a quote opens in this row and never closes. Close it, or fetch the file again if it was cut off. "
        + (mayBeEscaped
            ? "If backslashes escape quotes, set " + ESCAPE_OPTION
            : "If quotes are text, set `quote: none`")
        + " on the source.";
  }

  /** The option under which a malformed record would be sound, if there is one. */
  @Nullable String remedy(int width) throws IOException {
    String text = lines.recordText();
    if (!separator.escapes()
        && text.indexOf(Escapes.ESCAPE) >= 0
        && isSound(text, separator.withEscapes(), width)) {
      return ESCAPE_OPTION;
    }
    // Programs that write tabs seldom quote.
    boolean unquoted =
        broken && separator.delimiter() == '\t' && isSound(text, separator.withoutQuotes(), width);
    return unquoted ? "`quote: none`" : null;
  }

  private boolean isSound(String text, Separator other, int width) throws IOException {
    RecordParser alone = new RecordParser(file, TextLines.of(file, text + "\n"), other);
    try {
      return alone.next() && !alone.broken && alone.fields.count() == width;
    } catch (SluiceException goesOnInTheNextLine) {
      return true;
    }
  }

  Fields fields() {
    return fields;
  }

  /** Whether text follows a closing quote. The fields are then those before it. */
  boolean isBroken() {
    return broken;
  }

  boolean isBlank() {
    return !broken && fields.isBlank();
  }

  boolean spansLines() {
    return lines.number() > lines.recordLine();
  }

  /**
   * A stray quote runs on to the next quote in the file. If the lines that it took are rows in
   * their own right, cuts the broken record back to its first line, so that they are read again.
   */
  void releaseSwallowedRows(int width) throws IOException {
    String text = lines.recordText();
    RecordParser alone = new RecordParser(file, TextLines.of(file, text), separator);
    alone.lines.skip(1);
    try {
      while (alone.next()) {
        if (!alone.isBlank() && (alone.broken || alone.fields.count() != width)) {
          return;
        }
      }
    } catch (SluiceException quoteLeftOpen) {
      return;
    }
    lines.rewindRecord();
    lines.next();
  }
}
