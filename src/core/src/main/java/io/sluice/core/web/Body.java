package io.sluice.core.web;

import io.sluice.spi.source.FileContent;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** The bytes of an answer, in a temporary file that not even a killed process leaves behind. */
final class Body implements FileContent, Closeable {
  /** The answer is longer than its limit, so asking again will not help. */
  static final class TooLongException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final FileChannel file;
  private final long limit;

  Body(long limit) throws IOException {
    this.limit = limit;
    this.file =
        FileChannel.open(
            Files.createTempFile("sluice-answer-", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Turns one stream into another. */
  interface Decoder {
    InputStream of(InputStream bytes) throws IOException;
  }

  void append(ByteBuffer bytes) throws IOException {
    if (size() + bytes.remaining() > limit) {
      throw new TooLongException();
    }
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }

  long size() throws IOException {
    return file.position();
  }

  /** What it holds once it is decoded, under the same limit. This one is closed. */
  Body decoded(Decoder decoder) throws IOException {
    Body plain = new Body(limit);
    try (file;
        InputStream in = decoder.of(open())) {
      byte[] buffer = new byte[1 << 16];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        plain.append(ByteBuffer.wrap(buffer, 0, read));
      }
      return plain;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  @Override
  public InputStream open() {
    return new BufferedInputStream(
        new InputStream() {
          private long position;

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int read = file.read(ByteBuffer.wrap(into, offset, length), position);
            position += Math.max(read, 0);
            return read;
          }

          /** Gzip asks this to learn whether a further member follows. */
          @Override
          public int available() throws IOException {
            return (int) Math.min(size() - position, Integer.MAX_VALUE);
          }
        });
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
