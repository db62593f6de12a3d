package io.sluice.app.console;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Stands between a test's client and its server on loopback. It can add TLS, be slow, or be down.
 */
final class Intermediary implements AutoCloseable {
  static final String PASSWORD = "only-for-tests";

  private final ServerSocket listener;
  private final int serverPort;
  private final UnaryOperator<String> rewrite;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile CompletableFuture<Void> saves = CompletableFuture.completedFuture(null);
  private volatile boolean down;

  private Intermediary(ServerSocketFactory factory, int serverPort, UnaryOperator<String> rewrite)
      throws IOException {
    this.listener = factory.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    this.serverPort = serverPort;
    this.rewrite = rewrite;
    inBackground(this::accept);
  }

  static Intermediary plain(int serverPort) throws IOException {
    return new Intermediary(ServerSocketFactory.getDefault(), serverPort, UnaryOperator.identity());
  }

  /** An HTTPS proxy that passes the Host header on, with a certificate that it signs itself. */
  static Intermediary addingTls(int serverPort, Path folder) throws Exception {
    Path store = folder.resolve("proxy.p12");
    makeKeyStore(store);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return new Intermediary(
        tls.getServerSocketFactory(),
        serverPort,
        sent -> sent.replace(" HTTP/1.1\r\n", " HTTP/1.1\r\nX-Forwarded-Proto: https\r\n"));
  }

  /** With a certificate for localhost that it has signed itself. */
  static void makeKeyStore(Path store) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-storepass",
            PASSWORD,
            "-keystore",
            store.toString())
        .start()
        .waitFor();
  }

  int port() {
    return listener.getLocalPort();
  }

  /** No fix reaches the server until the result is completed. */
  CompletableFuture<Void> delaySaves() {
    saves = new CompletableFuture<>();
    return saves;
  }

  /** Breaks every connection, and each new one, until {@link #comeBack}. */
  void goDown() throws IOException {
    down = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  void comeBack() {
    down = false;
    saves.complete(null);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    goDown();
  }

  private interface Work {
    void run() throws IOException;
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      if (down) {
        client.close();
        continue;
      }
      Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
      sockets.addAll(List.of(client, server));
      inBackground(() -> copy(client, server, this::forward));
      inBackground(() -> copy(server, client, UnaryOperator.identity()));
    }
  }

  private String forward(String sent) {
    if (sent.contains("/errors/fix HTTP")) {
      saves.join();
    }
    return rewrite.apply(sent);
  }

  private static void copy(Socket from, Socket to, UnaryOperator<String> change)
      throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        String bytes = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
        to.getOutputStream().write(change.apply(bytes).getBytes(StandardCharsets.ISO_8859_1));
      }
    }
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // One side has hung up, which ends the other too.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
