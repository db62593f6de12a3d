package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.console.Api;
import io.sluice.core.Json;
import io.sluice.engine.AccessToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** A project in a temporary folder, whose commands are timed from their start to their exit. */
final class Project implements AutoCloseable {
  /** The mapping that loads one row, so that a timed run is not a process's or a schema's first. */
  static final String ONE_ROW = "one_row";

  /** What a command printed, and how long it took. */
  record Timed(double seconds, JsonNode json) {
    /** Checks that the first step counted each row as it was made to be. */
    double secondsToLoad(Sales sales) {
      JsonNode step = json.path("steps").path(0);
      sales
          .counts()
          .forEach(
              (count, rows) ->
                  assertThat(step.path(count).asLong())
                      .as("%s in %s", count, json)
                      .isEqualTo(rows));
      return seconds;
    }
  }

  private final Warehouse warehouse;
  private final Launcher launcher;
  private Launcher.@Nullable Command server;
  private int mappings;

  /** The warehouse is the connection {@code warehouse}; each other one is {@code name: value}. */
  Project(Warehouse warehouse, String... otherConnections) {
    this.warehouse = warehouse;
    try {
      launcher = new Launcher(Files.createTempDirectory("sluice-benchmark"));
      Files.createDirectory(file("mappings"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    write(
        "sluice.yaml",
        "connections: {warehouse: %s, %s}"
            .formatted(warehouse.database.connectionYaml(), String.join(", ", otherConnections)));
    warehouse.emptyTarget(ONE_ROW);
    Sales.clean(1, 1).write(file("one.csv"));
    mapping(
        ONE_ROW, List.of("source: {file: one.csv}, target: one_row, strategy: incremental_update"));
  }

  Path file(String name) {
    return launcher.folder().resolve(name);
  }

  /** Writes a mapping under a new name, so that its error stack is empty, and returns the name. */
  String newMapping(String step, String... mappingKeys) {
    return mapping("load_" + ++mappings, List.of(step), mappingKeys);
  }

  /** Each step is its keys but the name, in YAML's flow style. */
  String mapping(String name, List<String> steps, String... mappingKeys) {
    write(
        "mappings/" + name + ".yaml",
        IntStream.range(0, steps.size())
            .mapToObj(i -> "  - {name: step_%d, %s}\n".formatted(i, steps.get(i)))
            .collect(
                Collectors.joining(
                    "", "connection: warehouse\nsteps:\n", String.join("\n", mappingKeys))));
    if (server != null) {
      time("deploy");
    }
    return name;
  }

  /** Runs a mapping through {@code serve}, which stays unless it holds the database's file. */
  Timed served(String mapping) {
    Timed run = stillServed(mapping);
    if (warehouse.isEmbedded()) {
      stopServing();
    }
    return run;
  }

  /** The same, and it always stays. */
  Timed stillServed(String mapping) {
    serve();
    return time("run", mapping);
  }

  /** The API of {@code serve}, which stays until a cold command. */
  Api console() {
    String link =
        Launcher.Command.read(serve().output())
            .lines()
            .filter(line -> line.startsWith("Console: "))
            .findFirst()
            .orElseThrow();
    URI address = URI.create(link.substring("Console: ".length()));
    return Api.signedIn(address.getPort(), ":" + AccessToken.of(file(".sluice")));
  }

  private Launcher.Command serve() {
    if (server == null) {
      Launcher.Command started = launcher.start("serve");
      server = started;
      started.await(() -> started.hasSaid("Sluice is ready"));
      time("run", ONE_ROW);
    }
    return server;
  }

  /** Runs a command, through {@code serve} if that is up. */
  Timed command(String... arguments) {
    return time(arguments);
  }

  /** Runs a command that has to start all that it needs. */
  Timed cold(String... arguments) {
    stopServing();
    return time(arguments);
  }

  /** The seconds of a cold command whose output is too large to read. */
  double unread(String... arguments) {
    stopServing();
    long start = System.nanoTime();
    assertThat(launcher.start(arguments).process().onExit().join().exitValue()).isZero();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Starts a cold run, and ends it with SIGKILL once a condition holds. */
  void killWhen(String mapping, BooleanSupplier condition) {
    stopServing();
    Launcher.Command run = launcher.start("run", mapping);
    run.await(condition);
    run.process().destroyForcibly().onExit().join();
  }

  /** Healthy runs log no warning, not even as their process ends. */
  void requireQuietLog() {
    stopServing();
    assertThat(linesOf(file(".sluice/sluice.log").toFile()))
        .noneMatch(line -> line.contains(" WARN ") || line.contains(" ERROR "));
  }

  @Override
  public void close() {
    stopServing();
    FileSystemUtils.deleteRecursively(launcher.folder().toFile());
  }

  private Timed time(String... arguments) {
    String[] line = Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new);
    long start = System.nanoTime();
    String output = launcher.start(line).finish();
    return new Timed((System.nanoTime() - start) / 1e9, Json.read(output, JsonNode.class));
  }

  private void stopServing() {
    if (server != null) {
      server.process().destroy();
      server.process().onExit().join();
      server = null;
    }
  }

  private void write(String name, String text) {
    try {
      Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
