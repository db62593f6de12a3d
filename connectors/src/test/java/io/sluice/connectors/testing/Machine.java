package io.sluice.connectors.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What starting a database server needs from this machine. */
final class Machine {
  static final String LOOPBACK = "127.0.0.1";
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private Machine() {}

  static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  /** Whether Docker seems to be there. Asking Testcontainers takes seconds where it is not. */
  static boolean hasDocker() {
    boolean configured =
        System.getenv("DOCKER_HOST") != null
            || Files.exists(Path.of("/var/run/docker.sock"))
            || Files.exists(Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"));
    return configured && Containers.available();
  }

  /** What to throw for a missing server: it skips the test, but fails it in CI. */
  static RuntimeException missing(String product, String debianPackage) {
    return missing(
        "This test needs %s. Start Docker, or install the server (on Debian: apt-get install %s)."
            .formatted(product, debianPackage));
  }

  static RuntimeException missing(String message) {
    return System.getenv("CI") == null
        ? new TestAbortedException(message)
        : new IllegalStateException(message);
  }

  /** Looks for a program on the PATH, then in the given folders. */
  static Optional<Path> program(String name, List<Path> folders) {
    Stream<Path> path =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(Path::of);
    return Stream.concat(path, folders.stream())
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  static Path temporaryFolder(String purpose) {
    try {
      return Files.createTempDirectory("sluice-" + purpose);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a command in a folder, whose file {@code log} takes its output. */
  static Process start(Path folder, List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void run(Path folder, List<String> command) {
    if (start(folder, command).onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed:\n" + log(folder));
    }
  }

  /** Waits until a server that has just been started takes connections. */
  static void await(Process server, Path folder, TestDatabase database) {
    await(server, folder, () -> database.connect().close());
  }

  /** Throws unless a server is ready. */
  interface Probe {
    void run() throws Exception;
  }

  static void knock(int port) throws IOException {
    new Socket(InetAddress.getLoopbackAddress(), port).close();
  }

  static void await(Process server, Path folder, Probe probe) {
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (true) {
      try {
        probe.run();
        return;
      } catch (Exception e) {
        if (!server.isAlive() || System.nanoTime() > deadline) {
          throw new IllegalStateException("The server did not start:\n" + log(folder), e);
        }
        LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
      }
    }
  }

  private static String log(Path folder) {
    try {
      return Files.readString(folder.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
