package io.sluice.connectors.workbook;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import org.apache.commons.io.function.IOSupplier;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.FilePassRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.jspecify.annotations.Nullable;

/** The records of one stretch of an .xls file: those of the whole book, or those of a sheet. */
final class XlsStream implements Closeable {
  private static final String WORKBOOK = "Workbook";
  private static final long MOST_TEXTS = 750_000;
  private static final long MOST_BYTES = 100_000_000;

  private final SourceFile file;
  private final LocalCopy copy;
  private final POIFSFileSystem container;
  private final int offset;
  private @Nullable RecordFactoryInputStream records;
  private int depth;
  private boolean ended;

  XlsStream(SourceFile file, int offset) throws IOException {
    this.file = file;
    this.offset = offset;
    LocalCopy local = LocalCopy.of(file);
    this.copy = local;
    this.container =
        guarded(() -> local.openedBy(path -> new POIFSFileSystem(path.toFile(), true)));
  }

  /** Null at the end. The records of a chart within the sheet are left out. */
  @Nullable Record next() throws IOException {
    if (records == null) {
      records = guarded(() -> new RecordFactoryInputStream(bytes(), false));
    }
    while (!ended) {
      Record record = guarded(records::nextRecord);
      if (record == null) {
        throw new IOException("it ends too early");
      }
      depth += record instanceof BOFRecord ? 1 : record instanceof EOFRecord ? -1 : 0;
      if (depth == 0 && !(record instanceof EOFRecord)) {
        throw new IOException("a sheet is not where it should be");
      }
      ended = depth <= 0;
      if (depth == 1) {
        return record;
      }
    }
    return null;
  }

  private InputStream bytes() throws IOException {
    if (!container.getRoot().hasEntryCaseInsensitive(WORKBOOK)) {
      throw unreadableKind();
    }
    if (offset == 0) {
      checkBook();
    }
    InputStream bytes = container.createDocumentInputStream(WORKBOOK);
    bytes.skipNBytes(offset);
    return bytes;
  }

  /** The library takes in all shared texts at once, so they are counted before. */
  private void checkBook() throws IOException {
    if (Files.size(copy.path()) > MOST_BYTES) {
      throw Archive.tooLarge(file, "it has more than the limit of %,d bytes", MOST_BYTES);
    }
    try (InputStream bytes = container.createDocumentInputStream(WORKBOOK)) {
      for (short type = 0; type != EOFRecord.sid && type != SSTRecord.sid; ) {
        ByteBuffer header = littleEndian(bytes.readNBytes(4));
        type = header.getShort();
        ByteBuffer body = littleEndian(bytes.readNBytes(Short.toUnsignedInt(header.getShort())));
        if (type == FilePassRecord.sid) {
          throw unreadableKind();
        }
        if (type == SSTRecord.sid && Integer.toUnsignedLong(body.getInt(4)) > MOST_TEXTS) {
          throw Archive.tooLarge(
              file, "it has more than the limit of %,d different texts", MOST_TEXTS);
        }
      }
    }
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private SluiceException unreadableKind() {
    return file.fault(
        "the workbook has a password, or is older than Excel 97. Save it as a plain .xlsx.");
  }

  /** The library meets damage with unchecked exceptions of many kinds. */
  static <T> T guarded(IOSupplier<T> reading) throws IOException {
    try {
      return reading.get();
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException("its records are not those of a workbook", e);
    }
  }

  @Override
  public void close() throws IOException {
    try (copy) {
      container.close();
    }
  }
}
