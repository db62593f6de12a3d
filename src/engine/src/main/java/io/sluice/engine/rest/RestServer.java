package io.sluice.engine.rest;

import com.google.common.base.Suppliers;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.sluice.engine.command.Admission;
import io.sluice.engine.command.Calls;
import io.sluice.engine.state.DocumentStore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP server. Until a client connects it is only a bound port, and so costs next to nothing.
 */
public final class RestServer {
  private final EventLoopGroup network;
  private final InetSocketAddress socket;
  private final Admission admission;
  private final DocumentStore store;
  private final Supplier<Routes> routes;
  private final ExecutorService readers =
      Executors.newCachedThreadPool(new DefaultThreadFactory("sluice-rest", true));
  private @Nullable Channel listener;

  /**
   * @param gateway where the gRPC server listens, which the topology tells
   * @param documents the folder for uploads
   */
  public RestServer(
      EventLoopGroup network,
      InetSocketAddress socket,
      Admission admission,
      Calls calls,
      Supplier<InetSocketAddress> gateway,
      Path documents) {
    this.network = network;
    this.socket = socket;
    this.admission = admission;
    this.store = new DocumentStore(documents);
    this.routes = Suppliers.memoize(() -> new Routes(calls, gateway, store));
  }

  /** Binds, and returns the port. */
  public int start() throws IOException {
    ChannelFuture binding =
        new ServerBootstrap()
            .group(network)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    new HttpConnection(admission, routes.get(), readers, store).attachTo(channel);
                  }
                })
            .bind(socket)
            .awaitUninterruptibly();
    if (!binding.isSuccess()) {
      throw new IOException(binding.cause());
    }
    listener = binding.channel();
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Connections that are open go on until the network's thread ends. */
  public void stopListening() {
    if (listener != null) {
      listener.close().awaitUninterruptibly();
    }
    readers.shutdown();
  }
}
