package io.sluice.connectors.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Ports that stay free until a server has started, and while a killed one is away. */
public final class Ports {
  // Systems give connections, and servers that ask for any port, one above these.
  private static final int FIRST = 20_000;
  private static final int END = 32_000;

  private static final int TRIES = 1_000;

  /** Holding a port's UDP twin tells the tests in other processes that it is taken. */
  private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

  private Ports() {}

  public static synchronized int reserve() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    IOException last = null;
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      try {
        CLAIMS.add(new DatagramSocket(port, loopback));
        new ServerSocket(port, 1, loopback).close();
        return port;
      } catch (IOException e) {
        last = e;
      }
    }
    throw new IllegalStateException("No port from %d to %d is free".formatted(FIRST, END), last);
  }
}
