package io.sluice.connectors.delimited;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.sluice.core.input.file.FileLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of the record being parsed. An empty field is null unless it has quotes. */
final class Fields extends CsvCallbackHandler<Fields> {
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  private final boolean padded;
  private @Nullable String[] values = new String[16];
  private int count;
  private boolean blank;

  Fields(boolean padded) {
    this.padded = padded;
  }

  /** How many there are, also beyond the most that are kept. */
  int count() {
    return count;
  }

  /** Whether the record has nothing but delimiters and spaces. */
  boolean isBlank() {
    return blank;
  }

  @Nullable String get(int field) {
    return field < count && field < values.length ? values[field] : null;
  }

  /** The fields, with the empty string for null; one more than the limit if there are too many. */
  List<String> cells() {
    List<String> cells = new ArrayList<>();
    for (int field = 0; field < Math.min(count, FileLimits.COLUMNS + 1); field++) {
      String value = get(field);
      cells.add(value == null ? "" : value);
    }
    return cells;
  }

  /** Puts back the line ends inside fields, which the parser was given as LF. */
  void restoreLineEnds(String recordText) {
    int position = 0;
    for (int field = 0; field < Math.min(count, values.length); field++) {
      String value = values[field];
      if (value == null || (value.indexOf('\n') < 0 && value.indexOf(Escapes.LINE_END) < 0)) {
        continue;
      }
      StringBuilder restored = new StringBuilder(value.length() + 8);
      for (int i = 0; i < value.length(); i++) {
        boolean masked =
            value.charAt(i) == Escapes.LINE_END && i > 0 && value.charAt(i - 1) == Escapes.ESCAPE;
        if (value.charAt(i) != '\n' && !masked) {
          restored.append(value.charAt(i));
          continue;
        }
        while (recordText.charAt(position) != '\n' && recordText.charAt(position) != '\r') {
          position++;
        }
        int end = position + (recordText.startsWith("\r\n", position) ? 2 : 1);
        restored.append(recordText, position, end);
        position = end;
      }
      values[field] = restored.toString();
    }
  }

  void resolveEscapes(Separator separator) {
    for (int field = 0; field < Math.min(count, values.length); field++) {
      String value = values[field];
      if (value != null && value.indexOf(Escapes.ESCAPE) >= 0) {
        values[field] = Escapes.resolved(value, separator);
      }
    }
  }

  /** The cells of each line that is not blank, had the quotes around line ends been text. */
  List<List<String>> cellsByLine(Pattern delimiter) {
    List<List<String>> lines = new ArrayList<>();
    List<String> line = new ArrayList<>();
    for (String cell : cells()) {
      String[] pieces = LINE_END.split(cell, -1);
      for (int piece = 0; piece < pieces.length; piece++) {
        if (piece > 0 && piece < pieces.length - 1 && pieces[piece].isBlank()) {
          continue;
        }
        if (piece > 0) {
          lines.add(line);
          line = new ArrayList<>();
        }
        Collections.addAll(line, pieces.length == 1 ? pieces : delimiter.split(pieces[piece], -1));
      }
    }
    lines.add(line);
    return lines;
  }

  @Override
  protected void beginRecord(long startingLineNumber) {
    count = 0;
    blank = true;
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    int padding = padded && !quoted && count > 0 && length > 0 && buffer[offset] == ' ' ? 1 : 0;
    String value =
        length == padding && !quoted
            ? null
            : new String(buffer, offset + padding, length - padding);
    if (blank && value != null) {
      blank = !quoted && value.isBlank();
    }
    if (count == values.length && count <= FileLimits.COLUMNS) {
      values = Arrays.copyOf(values, count * 2);
    }
    if (count < values.length) {
      values[count] = value;
    }
    count++;
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("Comments are not switched on");
  }

  @Override
  protected void setEmpty() {
    // An empty line is a blank record without fields, as beginRecord left it.
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected Fields buildRecord() {
    return this;
  }
}
