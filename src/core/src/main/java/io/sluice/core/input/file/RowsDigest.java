package io.sluice.core.input.file;

import io.sluice.core.Digests;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A hash of a file's first rows. Unlike one of its bytes, it stays the same when rows are added,
 * also to a gzipped file, to a workbook, or after a last line without a line end.
 */
public record RowsDigest(long count, String hash) {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final byte GZIP_START = 0x1f;

  /** Takes digests of files that are read with these options. */
  public record Reader(FileFormats formats, Collection<String> expectedNames) {

    public RowsDigest all(SourceFile file) {
      return first(file, Long.MAX_VALUE);
    }

    /** Of so many rows, or of fewer if the file has no more. */
    public RowsDigest first(SourceFile file, long most) {
      MessageDigest digest = Digests.sha256();
      long count = 0;
      for (FileTable table :
          new FileSource(List.of(file), formats, expectedNames).describe(file).values()) {
        try (FileRecords records = table.opener().open()) {
          for (; count < most && records.next(); count++) {
            digest.update(text(records, table.names()).getBytes(StandardCharsets.UTF_8));
          }
        } catch (IOException e) {
          throw file.unreadable(e);
        }
      }
      return new RowsDigest(count, HexFormat.of().formatHex(digest.digest(), 0, 16));
    }

    /** Of an earlier content of which only the hash is known, if the file starts with it. */
    public Optional<RowsDigest> ofStart(SourceFile file, String contentHash) {
      try {
        OptionalLong length = lengthOfStart(file, HexFormat.of().parseHex(contentHash));
        if (length.isEmpty()) {
          return Optional.empty();
        }
        Path start = Files.createTempFile("sluice-", null);
        try {
          copy(file, start, length.getAsLong());
          return Optional.of(all(new SourceFile(file.path(), start)));
        } finally {
          Files.delete(start);
        }
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  /** Empty fields are left out, because a later row of JSON may bring a new column. */
  private static String text(FileRecords records, List<String> names) {
    StringBuilder text = new StringBuilder(records.malformed() == null ? "" : "!");
    for (int field = 0; field < names.size(); field++) {
      String value = records.value(field);
      if (value != null) {
        text.append(names.get(field)).append('\0').append(value).append('\0');
      }
    }
    return text.append("\0\n").toString();
  }

  /** Tries each place at which a line, in any encoding, or a member of a gzipped file may end. */
  private static OptionalLong lengthOfStart(SourceFile file, byte[] hash) throws IOException {
    MessageDigest digest = Digests.sha256();
    byte[] buffer = new byte[BUFFER_SIZE];
    long passed = 0;
    boolean afterLineEnd = false;
    try (InputStream bytes = file.open()) {
      for (int read = bytes.read(buffer); read >= 0; read = bytes.read(buffer)) {
        for (int i = 0; i < read; i++) {
          boolean lineEnd = buffer[i] == '\n' || buffer[i] == '\r';
          if ((afterLineEnd || lineEnd || buffer[i] == GZIP_START)
              && MessageDigest.isEqual(Digests.soFar(digest), hash)) {
            return OptionalLong.of(passed + i);
          }
          afterLineEnd = lineEnd || (afterLineEnd && buffer[i] == 0);
          digest.update(buffer[i]);
        }
        passed += read;
      }
    }
    return OptionalLong.empty();
  }

  private static void copy(SourceFile from, Path to, long length) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    try (InputStream in = from.open();
        OutputStream out = Files.newOutputStream(to)) {
      for (long left = length; left > 0; left -= BUFFER_SIZE) {
        out.write(buffer, 0, in.readNBytes(buffer, 0, (int) Math.min(left, BUFFER_SIZE)));
      }
    }
  }
}
