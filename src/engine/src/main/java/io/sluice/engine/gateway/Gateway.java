package io.sluice.engine.gateway;

import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.sluice.engine.command.Admission;
import io.sluice.engine.command.Calls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** The gRPC server. */
public final class Gateway implements AutoCloseable {
  private final InetSocketAddress asked;
  private final Server server;

  public Gateway(
      EventLoopGroup network, InetSocketAddress socket, Admission admission, Calls calls) {
    asked = socket;
    server =
        NettyServerBuilder.forAddress(socket)
            .channelType(NioServerSocketChannel.class)
            .bossEventLoopGroup(network)
            .workerEventLoopGroup(network)
            .directExecutor()
            // Camunda's clients ping far more often than gRPC allows by default.
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addService(GatewayService.on(calls, this::socket))
            .intercept(new TokenCheck(admission))
            .build();
  }

  /** Binds, and returns the port. */
  public int start() throws IOException {
    return server.start().getPort();
  }

  /** Where it listens, once it has started. */
  public InetSocketAddress socket() {
    return new InetSocketAddress(asked.getAddress(), server.getPort());
  }

  public void stopListening() {
    server.shutdown();
  }

  @Override
  public void close() {
    try {
      // The last answers are on their way. A client that keeps its connection is not waited for.
      server.awaitTermination(100, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.shutdownNow();
  }
}
