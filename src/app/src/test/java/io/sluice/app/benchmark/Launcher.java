package io.sluice.app.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs the launcher of this checkout in a project's folder, as a user does. */
record Launcher(Path folder) {
  private static final String PROGRAM = System.getProperty("sluice.launcher");
  private static final Duration PATIENCE = Duration.ofHours(1);

  /** A command that has been started, and the files that take its output. */
  record Command(Process process, Path output, Path messages) {
    /** Waits for it to succeed, and returns its output. */
    String finish() {
      if (process.onExit().join().exitValue() != 0) {
        throw failure("failed");
      }
      return read(output);
    }

    /** Waits for something that the command brings about while it runs. */
    void await(BooleanSupplier condition) {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!condition.getAsBoolean()) {
        if (!process.isAlive() || System.nanoTime() > deadline) {
          throw failure("did not get as far as expected");
        }
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }

    boolean hasSaid(String words) {
      return read(output).contains(words) || read(messages).contains(words);
    }

    private IllegalStateException failure(String what) {
      return new IllegalStateException("Sluice " + what + ":\n" + read(output) + read(messages));
    }

    static String read(Path file) {
      try {
        return Files.readString(file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  Command start(String... arguments) {
    try {
      Path output = Files.createTempFile(folder, "output", null);
      Path messages = Files.createTempFile(folder, "messages", null);
      Process process =
          new ProcessBuilder(Stream.concat(Stream.of(PROGRAM), Stream.of(arguments)).toList())
              .directory(folder.toFile())
              .redirectOutput(output.toFile())
              .redirectError(messages.toFile())
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      return new Command(process, output, messages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
