package io.sluice.connectors.workbook;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * A workbook's zip archive, checked before it is read: Java verifies no checksum, and all shared
 * strings and any one row are kept in memory, however large.
 *
 * @param withMergedCells the {@linkplain Parts#key keys} of the parts that have merged cells
 */
record Archive(Set<String> withMergedCells) {

  private static final long MEGABYTE = 1_000_000;
  private static final long UNPACKED_BYTES = 2_000 * MEGABYTE;
  private static final long SHARED_STRING_BYTES = 64 * MEGABYTE;
  private static final long SHARED_STRINGS = 1_500_000;
  private static final long PIECE_BYTES = 16 * MEGABYTE;

  // The last four bytes read, when they end a row or a shared string, or lie within the name
  // mergeCell.
  private static final int END_OF_ROW = 'r' << 24 | 'o' << 16 | 'w' << 8 | '>';
  private static final int END_OF_STRING = '/' << 24 | 's' << 16 | 'i' << 8 | '>';
  private static final int MERGED_CELL = 'g' << 24 | 'e' << 16 | 'C' << 8 | 'e';

  static Archive check(SourceFile file) throws IOException {
    try (LocalCopy copy = LocalCopy.of(file);
        ZipFile zip = new ZipFile(copy.path().toFile())) {
      List<? extends ZipEntry> parts = Collections.list(zip.entries());
      if (parts.stream().mapToDouble(ZipEntry::getSize).sum() > UNPACKED_BYTES) {
        throw tooLarge(file, "it unpacks to more than the limit of %,d bytes", UNPACKED_BYTES);
      }
      Set<String> withMergedCells = new HashSet<>();
      for (ZipEntry part : parts) {
        String name = Parts.key(part.getName());
        if (isRead(name)
            && checkPart(file, zip, part, name.contains("sharedstrings")).hasMergedCells) {
          withMergedCells.add(name);
        }
      }
      return new Archive(withMergedCells);
    }
  }

  private static boolean isRead(String name) {
    return List.of("sheet", "sharedstrings", "styles", "workbook", ".rels", "content.xml").stream()
        .anyMatch(name::contains);
  }

  private static PartScan checkPart(SourceFile file, ZipFile zip, ZipEntry part, boolean strings)
      throws IOException {
    if (strings && part.getSize() > SHARED_STRING_BYTES) {
      throw tooLarge(file, "its texts take more than the limit of %,d bytes", SHARED_STRING_BYTES);
    }
    PartScan scan = new PartScan(strings ? END_OF_STRING : END_OF_ROW);
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[1 << 16];
    try (InputStream bytes = zip.getInputStream(part)) {
      for (int count; scan.size <= part.getSize() && (count = bytes.read(buffer)) >= 0; ) {
        checksum.update(buffer, 0, count);
        scan.add(buffer, count);
        if (scan.size - scan.endOfLastPiece > PIECE_BYTES) {
          throw tooLarge(file, "a row or text is longer than the limit of %,d bytes", PIECE_BYTES);
        }
        if (strings && scan.pieces > SHARED_STRINGS) {
          throw tooLarge(file, "it has more than the limit of %,d different texts", SHARED_STRINGS);
        }
      }
    }
    if (scan.size != part.getSize() || checksum.getValue() != part.getCrc()) {
      throw new ZipException(part.getName() + " does not match its checksum");
    }
    return scan;
  }

  static SluiceException tooLarge(SourceFile file, String why, long limit) {
    return file.fault(
        "the workbook is too large: "
            + String.format(Locale.ROOT, why, limit)
            + ". Save the sheet as CSV.");
  }

  /** Measures the pieces of a part, which are rows or shared strings, without parsing its XML. */
  private static final class PartScan {
    private final int endOfPiece;
    private int window;

    private boolean inTag;

    private long size;
    private long pieces;
    private long endOfLastPiece;
    private boolean hasMergedCells;

    PartScan(int endOfPiece) {
      this.endOfPiece = endOfPiece;
    }

    void add(byte[] bytes, int count) {
      for (int i = 0; i < count; i++) {
        byte next = bytes[i];
        window = window << 8 | (next & 0xff);
        if (next == '<' || next == '>') {
          inTag = next == '<';
          if (window == endOfPiece) {
            pieces++;
            endOfLastPiece = size + i;
          }
        } else if (window == MERGED_CELL && inTag) {
          hasMergedCells = true;
        }
      }
      size += count;
    }
  }
}
