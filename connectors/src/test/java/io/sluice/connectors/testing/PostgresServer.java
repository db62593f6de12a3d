package io.sluice.connectors.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on loopback, stopped when the JVM ends. The system property {@code
 * sluice.test.postgresql} names the folder of the binaries to use.
 */
public final class PostgresServer implements AutoCloseable {
  private static final String BINARIES_PROPERTY = "sluice.test.postgresql";
  private static final String NOBODY = "65534";
  private static final String[] QUICK = {
    "full_page_writes=off", "wal_init_zero=off", "max_wal_size=128MB"
  };
  private static @Nullable PostgresServer shared;

  private final int port = Ports.reserve();
  private final AtomicInteger databases = new AtomicInteger();
  private List<String> settings = List.of();
  private @Nullable Path binaries;
  private @Nullable Path folder;
  private @Nullable Process process;

  private PostgresServer() {}

  /**
   * Starts a server for the caller alone, from this machine's binaries, which may be crashed.
   *
   * @param settings as {@code name=value}; they override those that make tests quick
   */
  public static PostgresServer start(String... settings) {
    return start(binaries(), Machine.temporaryFolder("postgresql"), settings);
  }

  private static PostgresServer start(Path binaries, Path folder, String... settings) {
    PostgresServer server = new PostgresServer();
    server.settings = List.of(settings);
    server.binaries = binaries;
    server.folder = folder;
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    server.install();
    server.restart();
    return server;
  }

  /** A server with PostgreSQL's own defaults, whose data lie in this folder. */
  public static KillableServer killable(Path folder) {
    PostgresServer server = new PostgresServer();
    server.binaries = binaries();
    server.folder = folder;
    server.install();
    return new KillableServer(folder, server.serverCommand(), server.administration());
  }

  static synchronized PostgresServer shared() {
    if (shared == null) {
      if (System.getProperty(BINARIES_PROPERTY) == null && Machine.hasDocker()) {
        PostgresServer server = new PostgresServer();
        Containers.startPostgres(server.port);
        shared = server;
      } else {
        shared = start(binaries(), QuickFolders.create("postgresql"), QUICK);
      }
    }
    return shared;
  }

  public int port() {
    return port;
  }

  public TestDatabase newDatabase() {
    String name = "test_" + databases.incrementAndGet();
    administration().execute("create database " + name);
    return database(
        name, () -> administration().execute("drop database if exists " + name + " with (force)"));
  }

  /** Stops the server with no checkpoint, so that it recovers, and empties its unlogged tables. */
  public synchronized void crash() {
    if (process != null && process.isAlive()) {
      Machine.run(folder, List.of("sh", "-c", "kill -QUIT " + process.pid()));
      process.onExit().join();
    }
  }

  /** Starts the server on the same port, crashing it first if it runs, and waits for it. */
  public synchronized void restart() {
    crash();
    process = Machine.start(folder, serverCommand());
    Machine.await(process, folder, administration());
  }

  @Override
  public synchronized void close() {
    crash();
    Machine.delete(folder);
  }

  private void install() {
    if (Machine.isRoot()) {
      Machine.run(folder, List.of("chown", NOBODY, "."));
    }
    DataTemplates.install(
        folder,
        binaries.resolve("postgres"),
        command("initdb", "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync"));
  }

  private List<String> serverCommand() {
    String options =
        "-D data -h %s -p %s -c unix_socket_directories= -c fsync=off -c max_connections=300"
            .formatted(Machine.LOOPBACK, port);
    List<String> command = command("postgres", options);
    settings.forEach(setting -> command.addAll(List.of("-c", setting)));
    return command;
  }

  private TestDatabase administration() {
    return database("postgres", () -> {});
  }

  private TestDatabase database(String name, Runnable drop) {
    String url = "jdbc:postgresql://%s:%s/%s".formatted(Machine.LOOPBACK, port, name);
    return new TestDatabase(url, "postgres", "set time zone 'UTC'", drop);
  }

  /** PostgreSQL refuses to run as root. */
  private List<String> command(String program, String options) {
    List<String> command = new ArrayList<>();
    if (Machine.isRoot()) {
      command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.add(binaries.resolve(program).toString());
    command.addAll(List.of(options.split(" ", -1)));
    return command;
  }

  private static Path binaries() {
    String chosen = System.getProperty(BINARIES_PROPERTY);
    if (chosen != null) {
      return Path.of(chosen).toAbsolutePath();
    }
    Path initdb =
        Machine.program("initdb", debianFolders())
            .orElseThrow(() -> Machine.missing("PostgreSQL", "postgresql"));
    try {
      return initdb.toRealPath().getParent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> debianFolders() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.ofNullable(versions)
        .flatMap(Stream::of)
        .map(version -> version.toPath().resolve("bin"))
        .filter(Files::isDirectory)
        .sorted(Comparator.reverseOrder())
        .toList();
  }
}
