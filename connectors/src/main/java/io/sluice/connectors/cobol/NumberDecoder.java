package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.Part.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Reads numbers to canonical text. Each method gives null for bytes that are no such number. */
final class NumberDecoder {
  private static final String POSITIVE_PUNCHES = "{ABCDEFGHI";
  private static final String NEGATIVE_PUNCHES = "}JKLMNOPQR";

  /** What compilers on ASCII machines write, where no mainframe is imitated. */
  private static final String NEGATIVE_IN_ASCII = "pqrstuvwxy";

  private final CodePage page;
  private final boolean hexFloats;
  private final StringBuilder digits = new StringBuilder();
  private boolean negative;

  /**
   * Not thread-safe.
   *
   * @param hexFloats whether floats are IBM's, to the base 16, and not IEEE's
   */
  NumberDecoder(CodePage page, boolean hexFloats) {
    this.page = page;
    this.hexFloats = hexFloats;
  }

  @Nullable String decode(Field field, byte[] bytes, int start) {
    digits.setLength(0);
    negative = false;
    return switch (field.usage()) {
      case DISPLAY ->
          field.picture().kind() == Picture.Kind.EDITED
              ? edited(field, bytes, start)
              : zoned(field, bytes, start);
      case PACKED, UNSIGNED_PACKED -> packed(field, bytes, start);
      case FLOAT, DOUBLE -> floating(bytes, start, field.size());
      default -> binary(field, bytes, start);
    };
  }

  private @Nullable String zoned(Field field, byte[] bytes, int start) {
    Picture picture = field.picture();
    int end = start + field.size();
    boolean separate = field.size() > picture.positions();
    int signAt = field.sign().leading() && (separate || picture.signed()) ? start : end - 1;
    boolean hasSign = false;
    for (int i = start; i < end; i++) {
      char c = page.character(bytes[i]);
      if (separate && i == signAt) {
        if (c != '+' && c != '-' && c != ' ') {
          return null;
        }
        negative |= c == '-';
      } else if (c >= '0' && c <= '9') {
        digits.append(c);
      } else if (digits.isEmpty() && !hasSign && !separate && (c == '-' || c == '+')) {
        hasSign = true;
        negative = c == '-';
      } else if (!(c == ' ' && digits.isEmpty())
          && (i != signAt || hasSign || !punched(bytes[i]))) {
        return null;
      }
    }
    if (digits.isEmpty() || (negative && !picture.signed() && !separate)) {
      return null;
    }
    // Accounts and postcodes are kept in such fields, and their zeros belong to them.
    boolean code = !picture.signed() && !separate && picture.scale() == 0;
    return code ? digits.toString() : number(picture.scale());
  }

  /** Takes a digit that has the sign in its upper half. */
  private boolean punched(byte code) {
    int digit;
    if (page.isEbcdic()) {
      int zone = (code & 0xff) >> 4;
      negative |= zone == 0xd || zone == 0xb;
      digit = zone >= 0xa && (code & 0xf) <= 9 ? code & 0xf : -1;
    } else {
      int minus = Math.max(NEGATIVE_PUNCHES.indexOf(code), NEGATIVE_IN_ASCII.indexOf(code));
      negative |= minus >= 0;
      digit = Math.max(minus, POSITIVE_PUNCHES.indexOf(code));
    }
    digits.append((char) ('0' + digit));
    return digit >= 0;
  }

  private @Nullable String edited(Field field, byte[] bytes, int start) {
    int end = start + field.size();
    int point = -1;
    for (int i = start; i < end; i++) {
      char c = page.character(bytes[i]);
      char next = i + 1 < end ? page.character(bytes[i + 1]) : ' ';
      if (c >= '0' && c <= '9') {
        digits.append(c);
      } else if (c == field.picture().point()) {
        if (point >= 0) {
          return null;
        }
        point = digits.length();
      } else if (c == '-' || (c == 'C' && next == 'R') || (c == 'D' && next == 'B')) {
        negative = true;
        i += c == '-' ? 0 : 1;
      } else if (" +*$£€,.".indexOf(c) < 0 && (i < end - 1 || !punched(bytes[i]))) {
        return null;
      }
    }
    return digits.isEmpty()
        ? null
        : number(point < 0 ? field.picture().scale() : digits.length() - point);
  }

  private @Nullable String packed(Field field, byte[] bytes, int start) {
    boolean hasSign = field.usage() == Usage.PACKED;
    int halves = 2 * field.size() - (hasSign ? 1 : 0);
    for (int i = 0; i < halves; i++) {
      int digit = (bytes[start + i / 2] >> (i % 2 == 0 ? 4 : 0)) & 0xf;
      if (digit > 9) {
        return null;
      }
      digits.append((char) ('0' + digit));
    }
    int sign = hasSign ? bytes[start + field.size() - 1] & 0xf : 0xf;
    negative = sign == 0xd || sign == 0xb;
    return sign < 0xa || (negative && !field.picture().signed())
        ? null
        : number(field.picture().scale());
  }

  private String binary(Field field, byte[] bytes, int start) {
    int size = field.size();
    boolean signed = field.picture().signed();
    boolean reversed = field.usage() == Usage.NATIVE_BINARY && !page.isEbcdic();
    if (size < Long.BYTES || (size == Long.BYTES && signed)) {
      int unused = Long.SIZE - Byte.SIZE * size;
      long bits = bits(bytes, start, size) << unused;
      bits = reversed ? Long.reverseBytes(bits) << unused : bits;
      digits.append(signed ? bits >> unused : bits >>> unused);
    } else {
      byte[] ordered = new byte[size];
      for (int i = 0; i < size; i++) {
        ordered[i] = bytes[start + (reversed ? size - 1 - i : i)];
      }
      digits.append(signed ? new BigInteger(ordered) : new BigInteger(1, ordered));
    }
    negative = digits.charAt(0) == '-';
    digits.delete(0, negative ? 1 : 0);
    return number(field.picture().scale());
  }

  private @Nullable String floating(byte[] bytes, int start, int size) {
    long bits = bits(bytes, start, size);
    BigDecimal number;
    if (hexFloats) {
      int fractionBits = Byte.SIZE * (size - 1);
      long fraction = bits & ((1L << fractionBits) - 1);
      if (fraction != 0 && fraction >> (fractionBits - 4) == 0) {
        return null;
      }
      double value = Math.scalb((double) fraction, 4 * ((bytes[start] & 0x7f) - 64) - fractionBits);
      number = BigDecimal.valueOf(bytes[start] < 0 ? -value : value);
      number = size == Float.BYTES ? number.round(MathContext.DECIMAL32) : number;
    } else if (size == Float.BYTES) {
      float value = Float.intBitsToFloat((int) bits);
      number = Float.isFinite(value) ? new BigDecimal(Float.toString(value)) : null;
    } else {
      double value = Double.longBitsToDouble(bits);
      number = Double.isFinite(value) ? BigDecimal.valueOf(value) : null;
    }
    return number == null ? null : number.stripTrailingZeros().toPlainString();
  }

  private static long bits(byte[] bytes, int start, int size) {
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits = bits << Byte.SIZE | (bytes[start + i] & 0xff);
    }
    return bits;
  }

  private String number(int scale) {
    int zeros = 0;
    while (zeros < digits.length() && digits.charAt(zeros) == '0') {
      zeros++;
    }
    boolean zero = zeros == digits.length();
    digits.delete(0, zeros);
    for (int i = scale; i < 0 && !zero; i++) {
      digits.append('0');
    }
    while (digits.length() <= Math.max(scale, 0)) {
      digits.insert(0, '0');
    }
    if (scale > 0) {
      digits.insert(digits.length() - scale, '.');
    }
    return (negative && !zero ? digits.insert(0, '-') : digits).toString();
  }
}
