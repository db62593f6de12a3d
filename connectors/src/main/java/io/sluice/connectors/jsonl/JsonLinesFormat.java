package io.sluice.connectors.jsonl;

import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One JSON object on each line, gzipped or not. There is no header, and any line may bring a new
 * key, so finding the columns takes a pass over the file.
 */
public final class JsonLinesFormat implements FileFormat {
  private static final String REMEDY = " Write one JSON object on each line.";

  @Override
  public Set<String> extensions() {
    return Set.of(".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz", ".json", ".json.gz");
  }

  @Override
  public Set<String> options() {
    return Set.of("encoding", "skip");
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    JsonKeys keys = new JsonKeys();
    try (JsonLines lines = new JsonLines(file, options)) {
      while (lines.next()) {
        if (keys.size() == 0 && opensDocument(lines.text().strip())) {
          throw file.fault(lines.number(), "this is one JSON document, not JSON Lines." + REMEDY);
        }
        if (lines.isObject()) {
          keys.add(lines.members());
        }
        if (keys.size() > FileLimits.COLUMNS) {
          throw FileLimits.tooManyColumns(file);
        }
      }
    }
    List<String> names = new ArrayList<>();
    Map<String, Integer> fieldsByKey = keys.fields(names);
    if (names.isEmpty()) {
      throw file.fault("the file is empty, or has no line that is a JSON object." + REMEDY);
    }
    return new FileTable(
        names,
        Habit.DECIMAL_POINT,
        () -> new JsonRecords(new JsonLines(file, options), fieldsByKey, names.size()));
  }

  private static boolean opensDocument(String line) {
    return line.equals("{") || line.equals("[") || line.startsWith("[{");
  }
}
