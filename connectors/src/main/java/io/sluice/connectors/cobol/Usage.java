package io.sluice.connectors.cobol;

import org.jspecify.annotations.Nullable;

/** How a field is stored. */
enum Usage {
  DISPLAY,
  NATIONAL,
  PACKED,
  /** Packed, without a half-byte for the sign. */
  UNSIGNED_PACKED,
  BINARY,
  /** Binary, in the byte order of the machine that wrote it. */
  NATIVE_BINARY,
  /** Binary, in as few bytes as its digits need. */
  SHORTEST_BINARY,
  FLOAT,
  DOUBLE,
  /** A pointer or index, which means nothing outside its program. */
  ADDRESS;

  static @Nullable Usage named(String word) {
    return switch (word.replace("COMPUTATIONAL", "COMP")) {
      case "DISPLAY" -> DISPLAY;
      case "NATIONAL" -> NATIONAL;
      case "COMP-3", "PACKED-DECIMAL" -> PACKED;
      case "COMP-6" -> UNSIGNED_PACKED;
      case "COMP", "COMP-0", "COMP-4", "BINARY" -> BINARY;
      case "COMP-5" -> NATIVE_BINARY;
      case "COMP-X" -> SHORTEST_BINARY;
      case "COMP-1" -> FLOAT;
      case "COMP-2" -> DOUBLE;
      case "POINTER", "INDEX" -> ADDRESS;
      default -> null;
    };
  }

  boolean needsPicture() {
    return this != FLOAT && this != DOUBLE && this != ADDRESS;
  }

  /** Whether SYNCHRONIZED moves it to a boundary. */
  boolean aligns() {
    return this == BINARY || this == NATIVE_BINARY || !needsPicture();
  }
}
