package io.sluice.connectors.lines;

import com.google.re2j.Matcher;
import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows that a pattern makes of lines. It must match all of a record, but for outer spaces. */
final class PatternRecords implements FileRecords {
  private final SourceFile file;
  private final LineSource lines;
  private final LinePatterns patterns;
  private final Matcher row;
  private final @Nullable String[] values;

  /** The first line of the next record, where only that shows the end of this one. */
  private @Nullable String ahead;

  private long line;
  private @Nullable String fault;

  PatternRecords(SourceFile file, LineSource lines, LinePatterns patterns) {
    this.file = file;
    this.lines = lines;
    this.patterns = patterns;
    this.row = patterns.row().matcher("");
    this.values = new String[patterns.columns().size()];
  }

  @Override
  public boolean next() throws IOException {
    String first = ahead == null ? nextLine() : ahead;
    if (first == null) {
      return false;
    }
    line = lines.number();
    String place = lines.place();
    String text = patterns.start() == null ? first : withFurtherLines(first);
    boolean matches = row.reset(text).matches() || row.reset(text.strip()).matches();
    for (int column = 0; column < values.length; column++) {
      String value = matches ? row.group(patterns.columns().get(column).getValue()) : null;
      values[column] = value == null || value.isEmpty() ? null : value;
    }
    if (!matches) {
      fault = place + " does not match the pattern: " + text;
    } else {
      fault = StorableText.isStorable(text) ? null : StorableText.FAULT + ": " + text;
    }
    return true;
  }

  private String withFurtherLines(String first) throws IOException {
    StringBuilder text = new StringBuilder(first);
    while ((ahead = nextLine()) != null && !startsRecord(ahead)) {
      if (text.append('\n').append(ahead).length() > FileLimits.ROW_CHARACTERS) {
        throw file.fault(
            line, "the record is longer than the limit for a row. Check `record_start`.");
      }
    }
    return text.toString();
  }

  private boolean startsRecord(String text) {
    return patterns.start() == null || patterns.start().matcher(text).lookingAt();
  }

  private @Nullable String nextLine() throws IOException {
    String text = lines.next();
    while (text != null && patterns.ignored() != null && patterns.ignored().matcher(text).find()) {
      text = lines.next();
    }
    return text;
  }

  @Override
  public @Nullable String value(int field) {
    return values[field];
  }

  @Override
  public boolean isTyped(int field) {
    return false;
  }

  @Override
  public @Nullable String malformed() {
    return fault;
  }

  @Override
  public boolean lacksLineEnd() {
    return ahead == null && lines.lacksLineEnd();
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
