package io.sluice.connectors.text;

import io.sluice.spi.source.SourceFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BOMInputStream;

/** The bytes of a file, which are gzipped if its name says so. */
public final class Unpacked {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final List<String> GZIP_ENDINGS = List.of(".gz", ".gzip");

  private Unpacked() {}

  public static InputStream open(SourceFile file) throws IOException {
    InputStream bytes = file.open();
    try {
      return GZIP_ENDINGS.stream().anyMatch(file.path().toLowerCase(Locale.ROOT)::endsWith)
          ? GzipCompressorInputStream.builder()
              .setInputStream(new BufferedInputStream(bytes, BUFFER_SIZE))
              .setDecompressConcatenated(true)
              .get()
          : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /** Bytes that do not decode are a fault. */
  public static Reader text(InputStream bytes, Charset encoding) throws IOException {
    return new InputStreamReader(
        BOMInputStream.builder().setInputStream(bytes).get(), encoding.newDecoder());
  }

  /** The first bytes, each as one character. */
  public static String start(SourceFile file, int bytes) throws IOException {
    try (InputStream in = open(file)) {
      return new String(in.readNBytes(bytes), StandardCharsets.ISO_8859_1);
    }
  }
}
