package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Rows of which each is the parent of the next, beside the same rows under a single parent. */
final class ChainBenchmark {
  private static final int DEPTH = Integer.getInteger("depth", 10_000);

  private final TestDatabase database;
  private final Launcher launcher;
  private final Figures figures;
  private long peakKilobytes;

  private ChainBenchmark(String product, TestDatabase database, Path folder) {
    this.database = database;
    this.launcher = new Launcher(folder);
    this.figures = new Figures("%d rows that refer to each other, on %s".formatted(DEPTH, product));
  }

  static void run() {
    for (String product : Settings.list("databases", "postgresql,duckdb,mariadb,sqlite")) {
      if (product.equals("sqlite")) {
        try (TestDatabase database = TestDatabase.sqlite()) {
          measure(product, database);
        }
      } else {
        try (Warehouse warehouse = Warehouse.start(product)) {
          measure(product, warehouse.database);
        }
      }
    }
  }

  private static void measure(String product, TestDatabase database) {
    try {
      Path folder = Files.createTempDirectory("sluice-benchmark");
      Files.createDirectory(folder.resolve("mappings"));
      Files.writeString(
          folder.resolve("sluice.yaml"),
          "connections: {warehouse: %s}".formatted(database.connectionYaml()));
      ChainBenchmark benchmark = new ChainBenchmark(product, database, folder);
      for (int round = 0; round < Settings.ROUNDS; round++) {
        benchmark.figures.add("one parent, seconds", benchmark.load("flat_" + round, id -> 1));
        benchmark.figures.add("one parent, MB", benchmark.peakKilobytes / 1024.0);
        benchmark.figures.add(
            "a chain, seconds",
            benchmark.load("chain_" + round, id -> id - 1),
            "one parent, seconds");
        benchmark.figures.add("a chain, MB", benchmark.peakKilobytes / 1024.0);
      }
      benchmark.figures.print();
      FileSystemUtils.deleteRecursively(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The seconds of a cold run over a file in which children come before their parents. */
  private double load(String table, IntUnaryOperator parent) throws IOException {
    database.execute(
        "create table %1$s (id integer primary key, parent integer, foreign key (parent) references %1$s (id))"
            .formatted(table));
    Files.writeString(
        launcher.folder().resolve("rows.csv"),
        IntStream.iterate(DEPTH, id -> id > 1, id -> id - 1)
            .mapToObj(id -> id + "," + parent.applyAsInt(id) + "\n")
            .collect(Collectors.joining("", "id,parent\n", "1,\n")));
    Files.writeString(
        launcher.folder().resolve("mappings/" + table + ".yaml"),
        "{connection: warehouse, steps: [{name: rows, source: {file: rows.csv}, target: %s}]}"
            .formatted(table));
    peakKilobytes = 0;
    double seconds = Figures.seconds(() -> watch(launcher.start("run", table)));
    assertThat(database.rows("select count(*) from " + table)).containsExactly("" + DEPTH);
    return seconds;
  }

  private void watch(Launcher.Command run) {
    Path status = Path.of("/proc", Long.toString(run.process().pid()), "status");
    while (run.process().isAlive()) {
      peakKilobytes = Math.max(peakKilobytes, residentPeak(status));
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    run.finish();
  }

  /** 0 once the process has ended, and where there is no Linux to tell. */
  private static long residentPeak(Path status) {
    try (Stream<String> lines = Files.lines(status)) {
      return lines
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException | UncheckedIOException e) {
      return 0;
    }
  }
}
