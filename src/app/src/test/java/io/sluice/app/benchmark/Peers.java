package io.sluice.app.benchmark;

import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Runs the loads in {@code src/peers}. Each takes a CSV file, and returns its seconds. */
record Peers(TestDatabase database) {
  private static final Path MODULE = Path.of(System.getProperty("sluice.peers", "src/peers"));

  /**
   * In a heap of the size that Sluice has. Java's start is left out, as it is with {@code serve}.
   */
  double springBatch(Path file, int chunk, int threads, boolean validates) {
    return Double.parseDouble(
        output(
            file,
            Map.of(),
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-cp",
            MODULE.resolve("target/classes") + ":" + MODULE.resolve("target/dependency") + "/*",
            "io.sluice.peers.SpringBatchLoad",
            database.url(),
            database.user(),
            file.toString(),
            Integer.toString(chunk),
            Integer.toString(threads),
            Boolean.toString(validates)));
  }

  double pgloader(Path file, String table, int batchRows, int writers) {
    String url =
        database.url().replace("jdbc:postgresql://", "postgresql://" + database.user() + "@");
    return Figures.seconds(
        () ->
            output(
                file,
                Map.of(
                    "FILE", file.toString(),
                    "TARGET", url + " target table " + table,
                    "BATCH_ROWS", Integer.toString(batchRows),
                    "WRITERS", Integer.toString(writers)),
                "pgloader",
                "--quiet",
                "--root-dir",
                file.resolveSibling("pgloader") + "/",
                MODULE.resolve("sales.load").toString()));
  }

  private static String output(Path file, Map<String, String> environment, String... command) {
    Path output = file.resolveSibling("peer.out");
    Path messages = file.resolveSibling("peer.err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(messages.toFile());
    builder.environment().putAll(environment);
    try {
      if (builder.start().onExit().join().exitValue() != 0) {
        throw new IllegalStateException(
            command[0] + " failed:\n" + Files.readString(output) + Files.readString(messages));
      }
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
