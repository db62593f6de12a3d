package io.sluice.connectors.load;

import io.sluice.connectors.delimited.DelimitedFormat;
import io.sluice.connectors.jsonl.JsonLinesFormat;
import io.sluice.connectors.parquet.ParquetFormat;
import io.sluice.connectors.workbook.WorkbookFormat;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Reads {@code a.csv.meddled} as the real format reads {@code a.csv}, and lets a test step in. */
public final class MeddledFormat implements FileFormat {
  static final String ENDING = ".meddled";

  private static final Map<Path, Runnable> BEFORE_EACH_MOVE = new ConcurrentHashMap<>();

  /**
   * Acts once, before a move of the reader. Opening a pass is a move, and so is asking for a row.
   *
   * @param move counts from 1, over all passes
   */
  static void beforeMove(Path file, int move, Runnable action) {
    AtomicInteger moves = new AtomicInteger();
    BEFORE_EACH_MOVE.put(
        file,
        () -> {
          if (moves.incrementAndGet() == move) {
            BEFORE_EACH_MOVE.remove(file);
            action.run();
          }
        });
  }

  @Override
  public Set<String> extensions() {
    return Set.of(ENDING);
  }

  @Override
  public Set<String> options() {
    return Set.of();
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    FileTable table =
        Stream.of(new WorkbookFormat(), new JsonLinesFormat(), new ParquetFormat())
            .filter(format -> format.extensions().stream().anyMatch(file.path()::contains))
            .map(FileFormat.class::cast)
            .findFirst()
            .orElseGet(DelimitedFormat::new)
            .describe(
                new SourceFile(file.path().replace(ENDING, ""), file.content(), file.stamp(), 0),
                options,
                expectedNames);
    return new FileTable(
        table.names(),
        table.habit(),
        table.grid(),
        table.guesses(),
        () -> {
          move(file);
          return watched(file, table.opener().open());
        });
  }

  private static FileRecords watched(SourceFile file, FileRecords records) {
    return (FileRecords)
        Proxy.newProxyInstance(
            FileRecords.class.getClassLoader(),
            new Class<?>[] {FileRecords.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("next")) {
                move(file);
              }
              try {
                return method.invoke(records, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static void move(SourceFile file) {
    BEFORE_EACH_MOVE.getOrDefault(file.location(), () -> {}).run();
  }
}
