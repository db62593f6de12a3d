package io.sluice.engine.rest;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.LastHttpContent;
import io.sluice.engine.command.Admission;
import io.sluice.engine.state.DocumentStore;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects each request of one connection, and has it served away from the network's thread. */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

  private record Arriving(HttpRequest head, Spool body, Exchange exchange) {}

  private final Admission admission;
  private final Routes routes;
  private final Executor readers;
  private final DocumentStore store;
  private @Nullable Arriving arriving;

  HttpConnection(Admission admission, Routes routes, Executor readers, DocumentStore store) {
    this.admission = admission;
    this.routes = routes;
    this.readers = readers;
    this.store = store;
  }

  void attachTo(Channel channel) {
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpServerKeepAliveHandler(),
            new HttpServerExpectContinueHandler(),
            this);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) throws IOException {
    if (part.decoderResult().isFailure()) {
      throw new IOException("The request is not HTTP/1.1", part.decoderResult().cause());
    }
    if (part instanceof HttpRequest head) {
      Exchange exchange = new Exchange(context.channel(), head);
      if (admission.admits(head.headers().get(HttpHeaderNames.AUTHORIZATION))) {
        arriving = new Arriving(head, new Spool(store), exchange);
      } else {
        exchange.refuse(Problem.of(Admission.refusal()));
      }
    }
    Arriving request = arriving;
    if (request != null && part instanceof HttpContent content) {
      try {
        request.body().append(content.content());
      } catch (IOException e) {
        drop();
        request.exchange().refuse(Problem.of(e));
        return;
      }
      if (content instanceof LastHttpContent) {
        readers.execute(() -> serve(request));
        arriving = null;
      }
    }
  }

  private void serve(Arriving request) {
    try (Spool body = request.body()) {
      routes.serve(request.head(), body, request.exchange());
    } catch (IOException | RuntimeException e) {
      request.exchange().refuse(Problem.of(e));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws IOException {
    drop();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("A REST connection failed", cause);
    var unused = context.close();
  }

  /** Forgets the request that is arriving, and so skips the rest of it. */
  private void drop() throws IOException {
    Arriving request = arriving;
    arriving = null;
    if (request != null) {
      request.body().close();
    }
  }
}
