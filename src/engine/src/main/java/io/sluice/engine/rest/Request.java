package io.sluice.engine.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.fileupload.FileItemIterator;
import org.apache.commons.fileupload.FileItemStream;
import org.apache.commons.fileupload.FileUpload;
import org.apache.commons.fileupload.FileUploadException;
import org.apache.commons.fileupload.MultipartStream;
import org.apache.commons.fileupload.RequestContext;

/**
 * A request that has arrived whole.
 *
 * @param subject what stands in its path for the route's {@code *}
 */
record Request(HttpRequest head, String subject, Spool body) {
  /** The most that Camunda takes in one command. */
  static final int MOST_BYTES = 4 * 1024 * 1024;

  private static final int MOST_BYTES_OF_PART_HEADERS = 64 * 1024;

  interface PartReader {
    void read(FileItemStream part) throws IOException;
  }

  long key() {
    try {
      return Long.parseLong(subject);
    } catch (NumberFormatException e) {
      throw Problem.badRequest("'" + subject + "' in the path is not a key");
    }
  }

  Optional<String> parameter(String name) {
    return new QueryStringDecoder(head.uri())
        .parameters().getOrDefault(name, List.of()).stream().findFirst();
  }

  Fields requiredJson() throws IOException {
    if (body.size() == 0) {
      throw Problem.badRequest("Required request body is missing");
    }
    return json();
  }

  /** A request without a body has no properties. */
  Fields json() throws IOException {
    if (body.size() > 0) {
      requireType("application/json");
    }
    try (InputStream content = body.open()) {
      return Fields.parse(text(content));
    }
  }

  /** Streams the parts of a form to the reader, one after the other. */
  void readParts(PartReader reader) throws IOException {
    requireType("multipart/form-data");
    FileUpload upload = new FileUpload();
    upload.setHeaderEncoding(UTF_8.name());
    upload.setPartHeaderSizeMax(MOST_BYTES_OF_PART_HEADERS);
    try (InputStream content = body.open()) {
      FileItemIterator parts =
          upload.getItemIterator(
              new Form(head.headers().get(HttpHeaderNames.CONTENT_TYPE), content));
      while (parts.hasNext()) {
        reader.read(parts.next());
      }
    } catch (FileUploadException | MultipartStream.MalformedStreamException e) {
      throw Problem.badRequest("Failed to read the multipart request: " + e.getMessage());
    }
  }

  static String text(InputStream content) throws IOException {
    byte[] bytes = content.readNBytes(MOST_BYTES + 1);
    requireSmall(bytes.length);
    return new String(bytes, UTF_8);
  }

  static Problem unknownPart(FileItemStream part, String known) {
    return Problem.badRequest(
        "The part '%s' cannot be used. This call takes %s".formatted(part.getFieldName(), known));
  }

  static void requireSmall(long bytes) {
    if (bytes > MOST_BYTES) {
      throw Problem.http(
          HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "A command may have at most 4 MB");
    }
  }

  private void requireType(String wanted) {
    String type = Objects.toString(HttpUtil.getMimeType(head), "").strip();
    if (!type.equalsIgnoreCase(wanted)) {
      throw Problem.http(
          HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE,
          "Content-Type '%s' is not supported. Send %s".formatted(type, wanted));
    }
  }

  private record Form(String getContentType, InputStream getInputStream) implements RequestContext {
    @Override
    public String getCharacterEncoding() {
      return UTF_8.name();
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still asks for it.
    public int getContentLength() {
      return -1;
    }
  }
}
