package io.sluice.connectors.lines;

import io.sluice.spi.source.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObjectKey;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.apache.pdfbox.io.RandomAccessRead;
import org.apache.pdfbox.pdfparser.PDFParser;

/**
 * Measures each part of a PDF before the library unpacks it, which it would do in memory and whole.
 */
final class BoundedPdfParser extends PDFParser {
  private static final long BYTES_OF_A_PART = 32_000_000;
  private static final long BYTES_AT_ANY_RATIO = 250_000_000;
  private static final int HIGHEST_RATIO = 200;

  private final SourceFile file;
  private final long mostBytes;
  private final Set<COSStream> measured = Collections.newSetFromMap(new WeakHashMap<>());
  private long allBytes;

  BoundedPdfParser(SourceFile file, RandomAccessRead bytes) throws IOException {
    super(bytes);
    this.file = file;
    this.mostBytes = Math.max(BYTES_AT_ANY_RATIO, HIGHEST_RATIO * bytes.length());
  }

  /** The table of contents is the one part that is not looked up as an object. */
  @Override
  protected COSStream parseCOSStream(COSDictionary dictionary) throws IOException {
    COSStream stream = super.parseCOSStream(dictionary);
    if (COSName.XREF.equals(dictionary.getItem(COSName.TYPE))) {
      measure(stream);
    }
    return stream;
  }

  @Override
  protected synchronized COSBase parseObjectDynamically(COSObjectKey key, boolean mustBePlain)
      throws IOException {
    COSBase object = super.parseObjectDynamically(key, mustBePlain);
    // Pictures are never unpacked.
    if (object instanceof COSStream stream
        && !COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE))) {
      measure(stream);
    }
    return object;
  }

  private void measure(COSStream stream) {
    if (!measured.add(stream)) {
      return;
    }
    List<COSName> filters = filtersOf(stream);
    try (InputStream raw = stream.createRawInputStream()) {
      InputStream packed = raw;
      for (int i = 0; i < filters.size(); i++) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        OutputStream to = i + 1 < filters.size() ? kept : OutputStream.nullOutputStream();
        FilterFactory.INSTANCE.getFilter(filters.get(i)).decode(packed, new Counted(to), stream, i);
        packed = new ByteArrayInputStream(kept.toByteArray());
      }
    } catch (IOException e) {
      // The library meets the damage too, if it needs this part.
    }
  }

  private static List<COSName> filtersOf(COSStream stream) {
    COSBase filters = stream.getFilters();
    List<? extends COSBase> all =
        filters instanceof COSArray several ? several.toList() : Collections.singletonList(filters);
    return all.stream().filter(COSName.class::isInstance).map(COSName.class::cast).toList();
  }

  private final class Counted extends OutputStream {
    private final OutputStream to;
    private long bytes;

    Counted(OutputStream to) {
      this.to = to;
    }

    @Override
    public void write(int value) throws IOException {
      count(1);
      to.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) throws IOException {
      count(length);
      to.write(values, offset, length);
    }

    private void count(int more) {
      bytes += more;
      allBytes += more;
      if (bytes > BYTES_OF_A_PART || allBytes > mostBytes) {
        throw file.fault(
            "the PDF unpacks to more than the limit of 32 MB for a page or font, or of 200 times its size in all. Ask its sender to make it anew.");
      }
    }
  }
}
