package io.sluice.connectors.sftp;

import com.jcraft.jsch.SftpException;
import com.jcraft.jsch.SftpProgressMonitor;
import com.jcraft.jsch.SocketFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/**
 * The socket to a server, which is cut when a request makes no progress. SSH's own keep-alive does
 * not notice a server that answers it but hangs on its disk.
 */
final class Line implements SocketFactory, SftpProgressMonitor {
  private final Socket socket = new Socket();
  private final Duration timeout;
  private final Timer timer = new Timer("sluice-sftp-timeout", /* isDaemon= */ true);
  private volatile boolean isWaiting;
  private volatile long lastProgress;
  private volatile boolean hasTimedOut;

  @FunctionalInterface
  interface Request {
    void send() throws SftpException;
  }

  Line(Duration timeout) {
    this.timeout = timeout;
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            if (isWaiting && System.nanoTime() - lastProgress > timeout.toNanos()) {
              hasTimedOut = true;
              close();
            }
          }
        },
        0,
        Math.max(1, timeout.toMillis() / 4));
  }

  void await(Request request) throws SftpException {
    progress();
    isWaiting = true;
    try {
      request.send();
    } finally {
      isWaiting = false;
    }
  }

  void progress() {
    lastProgress = System.nanoTime();
  }

  boolean hasTimedOut() {
    return hasTimedOut;
  }

  void close() {
    timer.cancel();
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing more is sent.
    }
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    socket.connect(new InetSocketAddress(host, port), (int) timeout.toMillis());
    return socket;
  }

  @Override
  public InputStream getInputStream(Socket own) throws IOException {
    return own.getInputStream();
  }

  @Override
  public OutputStream getOutputStream(Socket own) throws IOException {
    return own.getOutputStream();
  }

  @Override
  public void init(int operation, String from, String to, long bytes) {}

  @Override
  public boolean count(long bytes) {
    progress();
    return true;
  }

  @Override
  public void end() {}
}
