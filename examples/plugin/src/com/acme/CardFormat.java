package com.acme;

import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Cards of "name: value" lines, with empty lines between them. The first names the columns. */
public class CardFormat implements FileFormat {

  @Override
  public Set<String> extensions() {
    return Set.of(".cards");
  }

  @Override
  public Set<String> options() {
    return Set.of("encoding", "card_separator");
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    try (Cards first = new Cards(file, options, List.of())) {
      first.next();
      List<String> names = List.copyOf(first.values.keySet());
      return new FileTable(
          names, FileTable.Habit.DECIMAL_POINT, () -> new Cards(file, options, names));
    }
  }

  private static final class Cards implements FileRecords {
    private final LineNumberReader reader;
    private final String separator;
    private final List<String> names;
    private final List<String> lines = new ArrayList<>();
    private final Map<String, String> values = new LinkedHashMap<>();
    private long firstLine;

    Cards(SourceFile file, FileOptions options, List<String> names) throws IOException {
      this.separator = options.own().or("card_separator", Value::text, ":");
      this.names = names;
      this.reader =
          new LineNumberReader(new InputStreamReader(file.open(), options.encoding().newDecoder()));
    }

    @Override
    public boolean next() throws IOException {
      lines.clear();
      values.clear();
      String line = reader.readLine();
      while (line != null && line.isBlank()) {
        line = reader.readLine();
      }
      firstLine = reader.getLineNumber();
      for (; line != null && !line.isBlank(); line = reader.readLine()) {
        lines.add(line);
        int at = line.indexOf(separator);
        if (at > 0) {
          values.put(
              line.substring(0, at).strip(), line.substring(at + separator.length()).strip());
        }
      }
      return !lines.isEmpty();
    }

    @Override
    public String value(int field) {
      return values.get(names.get(field));
    }

    @Override
    public boolean isTyped(int field) {
      return false;
    }

    /** A card that does not fit goes to the error stack, with all its text. */
    @Override
    public String malformed() {
      boolean fits = values.size() == lines.size() && names.containsAll(values.keySet());
      return fits ? null : "Each line needs another of the names " + names + ": " + lines;
    }

    @Override
    public long line() {
      return firstLine;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
