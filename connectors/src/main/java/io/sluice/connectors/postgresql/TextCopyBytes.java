package io.sluice.connectors.postgresql;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** COPY's text format, which takes any canonical text as it is. */
final class TextCopyBytes extends CopyBytes {
  @Override
  String format() {
    return "text";
  }

  @Override
  boolean add(@Nullable String[] values) {
    for (String value : values) {
      reserve(value);
      if (value == null) {
        bytes.put((byte) '\\').put((byte) 'N');
      } else {
        put(value);
      }
      bytes.put((byte) '\t');
    }
    bytes.put(length() - 1, (byte) '\n');
    return true;
  }

  private void put(String value) {
    byte[] array = array();
    int end = length();
    for (int i = 0; i < value.length(); i++) {
      char character = value.charAt(i);
      if (character < ' ' || character > '~' || character == '\\') {
        bytes.position(end);
        putEscaped(value.substring(i).getBytes(StandardCharsets.UTF_8));
        return;
      }
      array[end++] = (byte) character;
    }
    bytes.position(end);
  }

  private void putEscaped(byte[] encoded) {
    for (byte next : encoded) {
      int escape = "\\\t\n\r".indexOf(next);
      if (escape >= 0) {
        bytes.put((byte) '\\');
      }
      bytes.put(escape >= 0 ? (byte) "\\tnr".charAt(escape) : next);
    }
  }
}
