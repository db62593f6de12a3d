package io.sluice.connectors.postgresql;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.postgresql.core.Oid;

/** The common types whose canonical text Sluice turns into the server's binary form. */
enum BinaryType {
  SMALLINT,
  INTEGER,
  BIGINT,
  NUMERIC,
  BOOLEAN,
  TEXT,
  DATE,
  TIMESTAMP;

  private static final long FIRST_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int SECONDS_END = "2000-01-01 00:00:00".length();
  private static final int DECIMALS_OF_SECOND = 6;
  private static final int DIGITS_THAT_FIT_A_LONG = 18;
  private static final int LONGEST_NUMERIC = 1000;
  private static final short NEGATIVE = 0x4000;

  static Optional<BinaryType> of(int oid) {
    return Optional.ofNullable(
        switch (oid) {
          case Oid.INT2 -> SMALLINT;
          case Oid.INT4 -> INTEGER;
          case Oid.INT8 -> BIGINT;
          case Oid.NUMERIC -> NUMERIC;
          case Oid.BOOL -> BOOLEAN;
          case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR -> TEXT;
          case Oid.DATE -> DATE;
          case Oid.TIMESTAMP -> TIMESTAMP;
          default -> null;
        });
  }

  /** Returns false for a text that is better left to the server, such as {@code infinity}. */
  boolean put(String text, ByteBuffer bytes) {
    try {
      switch (this) {
        case SMALLINT -> bytes.putShort(Short.parseShort(text));
        case INTEGER -> bytes.putInt(Math.toIntExact(integer(text)));
        case BIGINT -> bytes.putLong(integer(text));
        case NUMERIC -> putNumeric(text, bytes);
        case BOOLEAN -> {
          require(text.equals("true") || text.equals("false"));
          bytes.put((byte) (text.equals("true") ? 1 : 0));
        }
        case TEXT -> bytes.put(text.getBytes(StandardCharsets.UTF_8));
        case DATE -> {
          require(text.length() == DATE_LENGTH);
          bytes.putInt((int) days(text));
        }
        case TIMESTAMP -> bytes.putLong(microseconds(text));
      }
      return true;
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException unusual) {
      return false;
    }
  }

  private static long integer(String text) {
    if (text.length() > DIGITS_THAT_FIT_A_LONG) {
      return Long.parseLong(text);
    }
    return text.startsWith("-") ? -digits(text, 1, text.length()) : digits(text, 0, text.length());
  }

  /** Groups of four digits, counted from the point. The server drops those of leading zeros. */
  private static void putNumeric(String text, ByteBuffer bytes) {
    int length = text.length();
    int start = text.startsWith("-") ? 1 : 0;
    int found = text.indexOf('.');
    int point = found < 0 ? length : found;
    int decimals = found < 0 ? 0 : length - point - 1;
    require(point > start && length <= LONGEST_NUMERIC);
    int wholeGroups = (point - start + 3) / 4;
    bytes
        .putShort((short) (wholeGroups + (decimals + 3) / 4))
        .putShort((short) (wholeGroups - 1))
        .putShort(start == 0 ? 0 : NEGATIVE)
        .putShort((short) decimals);
    for (int from = point - 4 * wholeGroups; from < point; from += 4) {
      bytes.putShort((short) digits(text, Math.max(from, start), from + 4));
    }
    for (int from = point + 1; from < length; from += 4) {
      bytes.putShort((short) paddedDigits(text, from, 4));
    }
  }

  private static long days(String text) {
    int year = (int) digits(text, 0, 4);
    require(year > 0 && text.charAt(4) == '-' && text.charAt(7) == '-');
    return LocalDate.of(year, (int) digits(text, 5, 7), (int) digits(text, 8, 10)).toEpochDay()
        - FIRST_DAY;
  }

  private static long microseconds(String text) {
    int length = text.length();
    require(length >= SECONDS_END && length <= SECONDS_END + 1 + DECIMALS_OF_SECOND);
    require(text.charAt(DATE_LENGTH) == ' ' && text.charAt(13) == ':' && text.charAt(16) == ':');
    require(length == SECONDS_END || text.charAt(SECONDS_END) == '.');
    LocalTime time =
        LocalTime.of(
            (int) digits(text, 11, 13), (int) digits(text, 14, 16), (int) digits(text, 17, 19));
    return TimeUnit.DAYS.toMicros(days(text))
        + TimeUnit.SECONDS.toMicros(time.toSecondOfDay())
        + (length == SECONDS_END ? 0 : paddedDigits(text, SECONDS_END + 1, DECIMALS_OF_SECOND));
  }

  /** So many decimals, with zeros for those past the text's end. */
  private static long paddedDigits(String text, int from, int count) {
    int end = Math.min(from + count, text.length());
    long number = digits(text, from, end);
    for (int i = end; i < from + count; i++) {
      number *= 10;
    }
    return number;
  }

  private static long digits(String text, int from, int end) {
    require(from < end);
    long number = 0;
    for (int i = from; i < end; i++) {
      int digit = text.charAt(i) - '0';
      require(digit >= 0 && digit <= 9);
      number = number * 10 + digit;
    }
    return number;
  }

  private static void require(boolean isUsual) {
    if (!isUsual) {
      throw new IllegalArgumentException();
    }
  }
}
