package io.sluice.connectors.cobol;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** The characters of a file's bytes. Records are cut as bytes, and only their texts are decoded. */
final class CodePage {
  static final char UNKNOWN = '\ufffd';

  private final Charset charset;
  private final char[] characters = new char[256];
  private final boolean ebcdic;

  CodePage(Charset charset) {
    this.charset = charset;
    for (int code = 0; code < characters.length; code++) {
      String alone = new String(new byte[] {(byte) code}, charset);
      characters[code] = alone.length() == 1 ? alone.charAt(0) : UNKNOWN;
    }
    this.ebcdic = characters[0xf0] == '0';
  }

  Charset charset() {
    return charset;
  }

  boolean isEbcdic() {
    return ebcdic;
  }

  /** Whether a digit takes one byte, as copybooks count. */
  boolean suitsCopybooks() {
    return ebcdic || characters['0'] == '0';
  }

  /** {@link #UNKNOWN} for a byte that is no character by itself. */
  char character(byte code) {
    return characters[code & 0xff];
  }

  byte space() {
    return (byte) (ebcdic ? 0x40 : ' ');
  }

  /** EBCDIC has two bytes for it. */
  boolean isLineFeed(byte code) {
    return ebcdic ? code == 0x15 || code == 0x25 : code == '\n';
  }

  /** Null if the bytes are not text. */
  static @Nullable String decoded(Charset charset, byte[] bytes, int offset, int length) {
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }
}
