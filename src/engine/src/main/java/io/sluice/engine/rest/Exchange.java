package io.sluice.engine.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Status;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.DefaultFileRegion;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.sluice.engine.command.Caller;
import io.sluice.engine.feel.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The way back to the sender of one request. Any thread may answer, once. */
final class Exchange {
  private final Channel channel;
  private final String path;

  Exchange(Channel channel, HttpRequest request) {
    this.channel = channel;
    this.path = new QueryStringDecoder(request.uri()).rawPath();
  }

  void json(HttpResponseStatus status, Object body) {
    send(withBody(status, "application/json", body));
  }

  /** Sends the file without reading it into memory, and closes it. */
  void file(String type, FileChannel content) throws IOException {
    var head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    head.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
    HttpUtil.setContentLength(head, content.size());
    send(head);
    send(new DefaultFileRegion(content, 0, content.size()));
    send(LastHttpContent.EMPTY_LAST_CONTENT);
  }

  void noContent() {
    send(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.NO_CONTENT));
  }

  void refuse(Problem problem) {
    send(
        withBody(
            HttpResponseStatus.valueOf(problem.status()),
            "application/problem+json",
            Map.of(
                "type", "about:blank",
                "title", problem.title(),
                "status", problem.status(),
                "detail", String.valueOf(problem.getMessage()),
                "instance", path)));
  }

  /** A caller whose answer, as the function puts it, is sent with the status 200. */
  <A> Caller<A> answering(Function<A, Object> body) {
    return caller(answer -> json(HttpResponseStatus.OK, body.apply(answer)));
  }

  /** A caller whose answer is the status 204. */
  <A> Caller<A> acknowledging() {
    return caller(answer -> noContent());
  }

  <A> Caller<A> caller(Consumer<A> reply) {
    return new Caller<>() {
      @Override
      public void answer(A response) {
        try {
          reply.accept(response);
        } catch (Problem problem) {
          Exchange.this.refuse(problem);
        }
      }

      @Override
      public void refuse(Status status) {
        Exchange.this.refuse(Problem.of(status));
      }

      /** Camunda does not notice a closed connection, so a closed long poll still takes jobs. */
      @Override
      public boolean hasLeft() {
        return false;
      }
    };
  }

  private static FullHttpResponse withBody(HttpResponseStatus status, String type, Object body) {
    byte[] content = Json.write(body).getBytes(UTF_8);
    var response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(content));
    response.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
    if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
      response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    }
    HttpUtil.setContentLength(response, content.length);
    return response;
  }

  private void send(Object response) {
    channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
