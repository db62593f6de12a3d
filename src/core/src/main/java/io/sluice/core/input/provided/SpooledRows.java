package io.sluice.core.input.provided;

import io.sluice.spi.source.FileRecords;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows in a {@link Spool}'s file. */
final class SpooledRows implements FileRecords {
  private final DataInputStream in;
  private final @Nullable Cell[] cells;
  private long left;
  private @Nullable String origin;
  private long line;
  private @Nullable String malformed;

  /** A value, with what {@link FileRecords} says of it. */
  record Cell(int field, @Nullable String text, boolean isTyped, boolean isString) {}

  SpooledRows(Path file, long rows, int width) throws IOException {
    this.in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
    this.cells = new Cell[width];
    this.left = rows;
  }

  static void write(
      DataOutputStream out, String origin, long line, @Nullable String malformed, List<Cell> cells)
      throws IOException {
    write(out, origin);
    out.writeLong(line);
    write(out, malformed);
    out.writeInt(cells.size());
    for (Cell cell : cells) {
      out.writeInt(cell.field());
      write(out, cell.text());
      out.writeBoolean(cell.isTyped());
      out.writeBoolean(cell.isString());
    }
  }

  private static void write(DataOutputStream out, @Nullable String text) throws IOException {
    byte[] bytes = text == null ? new byte[0] : text.getBytes(StandardCharsets.UTF_8);
    out.writeInt(text == null ? -1 : bytes.length);
    out.write(bytes);
  }

  private @Nullable String text() throws IOException {
    int length = in.readInt();
    return length < 0 ? null : new String(in.readNBytes(length), StandardCharsets.UTF_8);
  }

  @Override
  public boolean next() throws IOException {
    if (left == 0) {
      return false;
    }
    left--;
    origin = text();
    line = in.readLong();
    malformed = text();
    Arrays.fill(cells, null);
    for (int count = in.readInt(); count > 0; count--) {
      Cell cell = new Cell(in.readInt(), text(), in.readBoolean(), in.readBoolean());
      cells[cell.field()] = cell;
    }
    return true;
  }

  @Override
  public @Nullable String value(int field) {
    Cell cell = cells[field];
    return cell == null ? null : cell.text();
  }

  @Override
  public boolean isTyped(int field) {
    Cell cell = cells[field];
    return cell != null && cell.isTyped();
  }

  @Override
  public boolean isString(int field) {
    Cell cell = cells[field];
    return cell != null && cell.isString();
  }

  @Override
  public @Nullable String malformed() {
    return malformed;
  }

  @Override
  public @Nullable String origin() {
    return origin;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
