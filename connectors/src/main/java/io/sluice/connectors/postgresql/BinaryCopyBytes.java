package io.sluice.connectors.postgresql;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** COPY's binary format, which spares the server from parsing what Sluice has parsed already. */
final class BinaryCopyBytes extends CopyBytes {
  private static final byte[] SIGNATURE =
      "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final int NONE = -1;

  private final BinaryType[] types;

  BinaryCopyBytes(List<BinaryType> types) {
    this.types = types.toArray(BinaryType[]::new);
    // No flags, and no extension of the header.
    bytes.put(SIGNATURE).putInt(0).putInt(0);
  }

  @Override
  String format() {
    return "binary";
  }

  @Override
  boolean add(@Nullable String[] values) {
    int rowStart = length();
    reserve(null);
    bytes.putShort((short) types.length);
    for (int i = 0; i < types.length; i++) {
      String value = values[i];
      reserve(value);
      bytes.putInt(NONE);
      if (value != null) {
        int start = length();
        if (!types[i].put(value, bytes)) {
          bytes.position(rowStart);
          return false;
        }
        bytes.putInt(start - Integer.BYTES, length() - start);
      }
    }
    return true;
  }

  @Override
  void end() {
    reserve(null);
    bytes.putShort((short) NONE);
  }
}
