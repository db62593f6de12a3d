package io.sluice.connectors.lines;

import io.sluice.connectors.text.Prepared;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import java.util.Map;
import java.util.Set;

/** Lines of text or of a PDF, which a pattern takes apart. */
public final class PatternFormat implements FileFormat {
  private final Prepared<LinePatterns> patterns =
      new Prepared<>(options -> LinePatterns.of(options.own()));

  @Override
  public Set<String> extensions() {
    return Set.of(".pdf");
  }

  @Override
  public Set<String> options() {
    return Set.of("pattern", "record_start", "ignore", "encoding", "skip");
  }

  @Override
  public Set<String> chosenBy() {
    return Set.of("pattern");
  }

  @Override
  public void check(Section own) {
    LinePatterns.of(own);
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames) {
    LinePatterns compiled = patterns.of(options);
    return new FileTable(
        compiled.columns().stream().map(Map.Entry::getKey).toList(),
        FileTable.Habit.DECIMAL_POINT,
        () -> new PatternRecords(file, LineSource.open(file, options), compiled));
  }
}
