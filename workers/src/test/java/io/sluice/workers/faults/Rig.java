package io.sluice.workers.faults;

import io.camunda.client.CamundaClient;
import io.sluice.connectors.testing.PostgresServer;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.project.Project;
import io.sluice.engine.AccessToken;
import io.sluice.engine.EngineMain;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A PostgreSQL server, an engine and two workers, each a process of its own. The workers reach the
 * database through proxies. This process starts runs and watches them, and takes no jobs.
 */
final class Rig implements AutoCloseable {
  private final PostgresServer server = PostgresServer.start();
  private final Tripwire tripwire = new Tripwire();
  private final Map<Proxy, Child> workers = new LinkedHashMap<>();
  private final Child engine;
  private final Project project;
  private final CamundaClient client;
  private final Sluice sluice;

  Rig(Path folder) throws IOException {
    String port = Integer.toString(freePort());
    String address = "http://127.0.0.1:" + port;
    String restPort = Integer.toString(freePort());
    String restAddress = "http://127.0.0.1:" + restPort;
    String token = AccessToken.of(folder.resolve("engine"));
    engine =
        new Child(
            folder.resolve("engine.log"),
            EngineMain.class,
            folder.resolve("engine").toString(),
            port,
            restPort);
    TestDatabase database = server.newDatabase();
    Path home = project(folder.resolve("project"), database.url(), database.user());
    Files.createDirectories(home.resolve("mappings"));
    Files.createDirectories(home.resolve("data"));
    for (String name : List.of("first", "second")) {
      Proxy proxy = new Proxy(server.port(), tripwire);
      Path own = project(folder.resolve(name), proxy.redirect(database.url()), database.user());
      Files.createSymbolicLink(own.resolve("data"), home.resolve("data"));
      workers.put(
          proxy,
          new Child(
              folder.resolve(name + ".log"),
              WorkerProgram.class,
              own.toString(),
              address,
              restAddress,
              token,
              Transport.chosen().name()));
    }
    project = Project.open(home);
    project.prepared("dw");
    client =
        new TestCluster(URI.create(address), URI.create(restAddress), token)
            .client(Transport.chosen())
            .build();
    sluice =
        Sluice.builder(project, client)
            .workers(new WorkerSettings(0, Duration.ofSeconds(1), Duration.ZERO))
            .build();
  }

  PostgresServer server() {
    return server;
  }

  Tripwire tripwire() {
    return tripwire;
  }

  Child engine() {
    return engine;
  }

  Project project() {
    return project;
  }

  Sluice sluice() {
    return sluice;
  }

  Gateway gateway() {
    return new Gateway(client);
  }

  Child workerBehind(Proxy proxy) {
    return Objects.requireNonNull(workers.get(proxy));
  }

  Proxy otherThan(Proxy proxy) {
    return workers.keySet().stream()
        .filter(other -> !other.equals(proxy))
        .findFirst()
        .orElseThrow();
  }

  /** Waits until every process is up, and no worker has a job. */
  void awaitCalm() throws IOException {
    Wait.forEngine(client);
    for (Child worker : workers.values()) {
      worker.ask();
    }
  }

  @Override
  public void close() throws IOException {
    try (server;
        engine;
        project;
        client;
        sluice) {
      for (Map.Entry<Proxy, Child> worker : workers.entrySet()) {
        worker.getValue().close();
        worker.getKey().close();
      }
    }
  }

  private static Path project(Path folder, String url, String user) throws IOException {
    Files.writeString(
        Files.createDirectories(folder).resolve("sluice.yaml"),
        "connections: {dw: {url: '%s', user: %s}}\n".formatted(url, user));
    return folder;
  }

  /** The engine must come back on the same port. */
  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
