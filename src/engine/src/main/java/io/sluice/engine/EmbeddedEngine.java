package io.sluice.engine;

import com.google.common.net.InetAddresses;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.sluice.engine.command.Admission;
import io.sluice.engine.command.Calls;
import io.sluice.engine.command.EngineThread;
import io.sluice.engine.gateway.Gateway;
import io.sluice.engine.rest.RestServer;
import io.sluice.engine.runtime.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A workflow engine in this process, which Camunda 8 clients reach over gRPC and REST on loopback.
 * Whatever it has acknowledged survives a kill. This package is the module's API; those below it
 * are not.
 */
@EngineApi
public final class EmbeddedEngine implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final StateFolder folder;
  private final EngineThread thread;
  private final EventLoopGroup network;
  private final Gateway gateway;
  private final RestServer rest;
  private final URI address;
  private final URI restAddress;
  private final String token;
  private boolean closed;

  private EmbeddedEngine(StateFolder folder, EngineOptions options) {
    InetSocketAddress grpcSocket = socket(options.grpcPort());
    InetSocketAddress restSocket = socket(options.restPort());
    this.folder = folder;
    token = AccessToken.of(folder.path());
    Admission admission = new Admission(token);
    thread =
        new EngineThread(
            folder.database(),
            new Settings(options.multiTenancy(), options.searchLag(), options.deploymentLag()));
    thread.start();
    network = new NioEventLoopGroup(1, new DefaultThreadFactory("sluice-gateway", true));
    Calls calls = new Calls(thread);
    gateway = new Gateway(network, grpcSocket, admission, calls);
    rest =
        new RestServer(network, restSocket, admission, calls, gateway::socket, folder.documents());
    address = listen(gateway::start, grpcSocket);
    restAddress = listen(rest::start, restSocket);
  }

  /** Starts with the {@linkplain EngineOptions#defaults default options}. */
  public static EmbeddedEngine start(Path stateFolder) {
    return start(stateFolder, EngineOptions.defaults());
  }

  /** Starts with gRPC on this port, and REST on a free one. */
  public static EmbeddedEngine start(Path stateFolder, int port) {
    return start(stateFolder, EngineOptions.defaults().withPorts(port, 0));
  }

  /**
   * Starts the engine and returns once the ports are bound. Calls wait until it has booted.
   *
   * @param stateFolder holds the token and the files named {@code engine.*}. It is created if it is
   *     missing, and closed to all but its owner
   * @throws EngineInUseException if another engine is running on the folder
   * @throws UncheckedIOException if a port is taken, or the folder cannot be used
   */
  public static EmbeddedEngine start(Path stateFolder, EngineOptions options) {
    StateFolder folder;
    try {
      folder = StateFolder.acquire(stateFolder);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot keep the engine's state in " + stateFolder + ": " + StateFolder.reason(e), e);
    }
    try {
      return new EmbeddedEngine(folder, options);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** The gRPC address for a client: {@code http://127.0.0.1:PORT}. */
  public URI address() {
    return address;
  }

  /** The REST address for a client, without {@code /v2}. */
  public URI restAddress() {
    return restAddress;
  }

  /** What every call must carry, as a bearer token or as the password of any user. */
  public String token() {
    return token;
  }

  /**
   * The open incidents of an instance and of all that it has called, as messages by the key that
   * resolves them over gRPC. There are none until the engine has booted. Unlike a search, this does
   * not lag.
   */
  public Map<Long, String> incidentsWithin(long instanceKey) {
    return thread.incidentsWithin(instanceKey);
  }

  /** Stops the engine and frees its folder. Running instances go on at the next start. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try (folder) {
        stop();
      }
    }
  }

  private interface Server {
    /** Binds, and returns the port. */
    int start() throws IOException;
  }

  private URI listen(Server server, InetSocketAddress socket) {
    try {
      return URI.create("http://" + HOST + ":" + server.start());
    } catch (IOException e) {
      stop();
      throw new UncheckedIOException(
          "Cannot start the engine on port " + socket.getPort() + ": it is taken or not allowed",
          e);
    }
  }

  private void stop() {
    gateway.stopListening();
    rest.stopListening();
    thread.stop();
    gateway.close();
    network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private static InetSocketAddress socket(int port) {
    return new InetSocketAddress(InetAddresses.forString(HOST), port);
  }
}
