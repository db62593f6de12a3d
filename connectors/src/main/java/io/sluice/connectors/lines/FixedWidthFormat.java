package io.sluice.connectors.lines;

import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lines whose fields have fixed widths. */
public final class FixedWidthFormat implements FileFormat {
  private static final int WIDEST = 100_000;
  private static final int SAMPLE_LINES = 1_000;

  @Override
  public Set<String> extensions() {
    return Set.of();
  }

  @Override
  public Set<String> options() {
    return Set.of("widths", "encoding", "skip", "total_rows");
  }

  @Override
  public Set<String> chosenBy() {
    return Set.of("widths");
  }

  @Override
  public void check(Section own) {
    int columns = widths(own).size();
    if (columns == 0 || columns > FileLimits.COLUMNS) {
      throw own.required("widths").invalid("needs from 1 to " + FileLimits.COLUMNS + " columns.");
    }
  }

  private static Map<String, Integer> widths(Section own) {
    return own.required("widths").byKey(width -> (int) width.whole(1, WIDEST));
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    if (LineSource.isPdf(file)) {
      throw file.fault("the text of a PDF has no fixed columns. Read it with a `pattern`.");
    }
    Map<String, Integer> named = widths(options.own());
    int[] widths = named.values().stream().mapToInt(Integer::intValue).toArray();
    int total = named.values().stream().mapToInt(Integer::intValue).sum();
    boolean countsBytes =
        options.encoding().equals(StandardCharsets.UTF_8) && isFilledToBytes(file, options, total);
    return FileTable.ofGrid(
        List.copyOf(named.keySet()),
        FileTable.Habit.DECIMAL_POINT,
        List.of(),
        () -> new FixedWidthRecords(LineSource.open(file, options), widths, total, countsBytes));
  }

  /** Some programs fill fields up to so many bytes. Then all lines have just that many. */
  private static boolean isFilledToBytes(SourceFile file, FileOptions options, int total)
      throws IOException {
    int sampled = 0;
    try (LineSource lines = LineSource.open(file, options)) {
      for (String line; sampled < SAMPLE_LINES && (line = lines.next()) != null; sampled++) {
        if (line.getBytes(StandardCharsets.UTF_8).length != total) {
          return false;
        }
      }
    }
    return sampled > 1;
  }
}
