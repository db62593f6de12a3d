package io.sluice.connectors.text;

import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * The physical lines of a text file, gzipped or not, with a limit on their length. The lines since
 * the last {@link #startRecord} stay at hand, so that a bad row can be shown as it was written.
 */
public final class TextLines implements Closeable {
  private static final int BUFFER_SIZE = 1 << 16;

  /** Ctrl-Z, with which DOS and its {@code copy} end a file. */
  public static final char END_OF_FILE_MARK = 0x1a;

  /** A read that meets undecodable bytes gives nothing, so short ones place them more closely. */
  private static final int LONGEST_READ = 1 << 13;

  private final SourceFile file;
  private final Charset charset;
  private final Reader reader;

  private char[] buffer = new char[BUFFER_SIZE];
  private int filled;
  private int recordStart;
  private int lineStart;
  private int lineEnd;
  private int nextLineStart;
  private long number;
  private long linesBeforeRecord;
  private boolean recordHasNul;

  private TextLines(SourceFile file, Charset charset, Reader reader) {
    this.file = file;
    this.charset = charset;
    this.reader = reader;
  }

  /** Opens a file. A byte-order mark says more than the given encoding does. */
  public static TextLines open(SourceFile file, Charset encoding) throws IOException {
    InputStream bytes = new BufferedInputStream(Unpacked.open(file), BUFFER_SIZE);
    try {
      BOMInputStream text =
          BOMInputStream.builder()
              .setInputStream(bytes)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : encoding;
      return new TextLines(file, charset, new InputStreamReader(text, charset.newDecoder()));
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /** The lines of a text that was taken from a file. */
  public static TextLines of(SourceFile file, String text) {
    return new TextLines(file, StandardCharsets.UTF_8, new StringReader(text));
  }

  /** Passes over lines without looking at what they hold. */
  public void skip(long lines) throws IOException {
    for (long i = 0; i < lines; i++) {
      startRecord();
      if (!next()) {
        return;
      }
    }
  }

  /** Forgets the lines so far. */
  public void startRecord() {
    recordStart = nextLineStart;
    linesBeforeRecord = number;
    recordHasNul = false;
  }

  /** Goes back to before the record's first line. */
  public void rewindRecord() {
    nextLineStart = recordStart;
    number = linesBeforeRecord;
    recordHasNul = false;
  }

  /** Moves to the next line, which ends in LF, CR LF, CR or with the file. */
  public boolean next() throws IOException {

    int length = 0;
    while (true) {
      length = endOfOrdinaryText(nextLineStart + length) - nextLineStart;
      if (nextLineStart + length == filled) {
        if (!fill()) {
          return acceptLast(length);
        }
        continue;
      }
      char c = buffer[nextLineStart + length];
      if (c == '\n') {
        return accept(length, 1);
      }
      if (c == '\r') {
        boolean more = nextLineStart + length + 1 < filled || fill();
        return accept(length, more && buffer[nextLineStart + length + 1] == '\n' ? 2 : 1);
      }

      recordHasNul |= c == 0;
      length++;
    }
  }

  private boolean acceptLast(int length) {
    int text = length;
    while (text > 0 && buffer[nextLineStart + text - 1] == END_OF_FILE_MARK) {
      text--;
    }
    return text > 0 && accept(text, length - text);
  }

  private int endOfOrdinaryText(int from) {
    char[] chars = buffer;
    int end = filled;
    for (int i = from; i < end; i++) {
      char c = chars[i];
      if (c <= '\r') {
        return i;
      }
    }
    return end;
  }

  private boolean accept(int length, int terminator) {
    lineStart = nextLineStart;
    lineEnd = lineStart + length;
    nextLineStart = lineEnd + terminator;
    number++;
    if (lineEnd - recordStart > FileLimits.ROW_CHARACTERS) {
      throw FileLimits.rowTooLong(file, recordLine());
    }
    return true;
  }

  private boolean fill() throws IOException {
    if (recordStart > 0) {
      System.arraycopy(buffer, recordStart, buffer, 0, filled - recordStart);
      filled -= recordStart;
      lineStart -= recordStart;
      lineEnd -= recordStart;
      nextLineStart -= recordStart;
      recordStart = 0;
    }
    if (filled == buffer.length) {
      int largest = FileLimits.ROW_CHARACTERS + BUFFER_SIZE;
      if (filled == largest) {
        throw FileLimits.rowTooLong(file, recordLine());
      }
      buffer = Arrays.copyOf(buffer, Math.min(filled * 2, largest));
    }
    try {
      int count = reader.read(buffer, filled, Math.min(buffer.length - filled, LONGEST_READ));
      filled += Math.max(count, 0);
      return count >= 0;
    } catch (CharacterCodingException e) {
      throw file.fault(
          number + 1,
          "here or a little further on, the bytes are not %s text. Set `encoding` on the source (Excel in the West saves windows-1252), or save the file as UTF-8. A gzipped file's name must end in .gz, and a mainframe file needs `copybook`."
              .formatted(charset.name()));
    }
  }

  /** The current line's number, from 1. */
  public long number() {
    return number;
  }

  /** The current line's length, without its line end. */
  public int length() {
    return lineEnd - lineStart;
  }

  /** Whether the file ends within the current line. */
  public boolean lacksLineEnd() {
    return nextLineStart == lineEnd;
  }

  /** Copies a part of the current line. */
  public void copy(int from, char[] target, int offset, int count) {
    System.arraycopy(buffer, lineStart + from, target, offset, count);
  }

  /** The number of the record's first line. */
  public long recordLine() {
    return linesBeforeRecord + 1;
  }

  /** The record's lines as written, without the last line end. */
  public String recordText() {
    return new String(buffer, recordStart, Math.max(lineEnd - recordStart, 0));
  }

  public boolean recordHasNul() {
    return recordHasNul;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
