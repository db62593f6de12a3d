package io.sluice.connectors.zip;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;

/** The bytes of one file in an archive. Java checks neither their size nor their checksum. */
final class EntryStream extends ProxyInputStream {
  private final LocalCopy copy;
  private final ZipFile zip;
  private final ZipEntry entry;
  private final CRC32 checksum;
  private long size;

  private EntryStream(LocalCopy copy, ZipFile zip, ZipEntry entry, CRC32 checksum)
      throws IOException {
    super(new CheckedInputStream(zip.getInputStream(entry), checksum));
    this.copy = copy;
    this.zip = zip;
    this.entry = entry;
    this.checksum = checksum;
  }

  /** Names that are not marked as UTF-8 are in the code page of DOS, says the format. */
  static ZipFile archive(Path path) throws IOException {
    return new ZipFile(path.toFile(), Charset.forName("IBM437"));
  }

  static InputStream open(SourceFile archive, String name) throws IOException {
    LocalCopy copy = LocalCopy.of(archive);
    return copy.openedBy(
        path -> {
          ZipFile zip = archive(path);
          ZipEntry entry = zip.getEntry(name);
          if (entry == null) {
            zip.close();
            throw new ZipException("it is no longer in the archive");
          }
          return new EntryStream(copy, zip, entry, new CRC32());
        });
  }

  @Override
  protected void afterRead(int count) throws IOException {
    size += Math.max(count, 0);
    boolean ended = count < 0 || size >= entry.getSize();
    if (ended && (size != entry.getSize() || checksum.getValue() != entry.getCrc())) {
      throw new ZipException("it does not match its checksum");
    }
  }

  @Override
  public void close() throws IOException {
    try (copy;
        zip) {
      super.close();
    }
  }
}
