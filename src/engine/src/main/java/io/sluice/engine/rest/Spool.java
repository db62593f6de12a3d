package io.sluice.engine.rest;

import io.netty.buffer.ByteBuf;
import io.sluice.engine.state.DocumentStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A request's body. A large one goes to a file, in a folder that only the owner can open. */
final class Spool implements Closeable {
  private static final int MOST_BYTES_IN_MEMORY = 256 * 1024;

  private final DocumentStore store;
  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private OutputStream sink = memory;
  private @Nullable Path file;
  private long size;

  Spool(DocumentStore store) {
    this.store = store;
  }

  void append(ByteBuf bytes) throws IOException {
    size += bytes.readableBytes();
    if (file == null && size > MOST_BYTES_IN_MEMORY) {
      file = Files.createTempFile(store.incoming(), "request", "");
      sink = Files.newOutputStream(file);
      memory.writeTo(sink);
    }
    bytes.readBytes(sink, bytes.readableBytes());
  }

  long size() {
    return size;
  }

  InputStream open() throws IOException {
    return file == null
        ? new ByteArrayInputStream(memory.toByteArray())
        : Files.newInputStream(file);
  }

  @Override
  public void close() throws IOException {
    sink.close();
    if (file != null) {
      Files.deleteIfExists(file);
    }
  }
}
