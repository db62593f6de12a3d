package io.sluice.core.web;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value of a watermark's column.
 *
 * @param rank the number; of a time, its seconds since 1970
 */
record Mark(Spelling spelling, BigDecimal rank) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:([T ])([\\d:.]+) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  /** A time without a zone may be local time anywhere. */
  private static final Duration FURTHEST_BEHIND = Duration.ofHours(12);

  /** The service is asked in the spelling in which it answers. */
  enum Spelling {
    NUMBER,
    DATE,
    LOCAL,
    LOCAL_WITH_SPACE,
    INSTANT
  }

  /** Empty unless it is a number, or a date or time of ISO 8601. */
  static Optional<Mark> of(String text) {
    if (NUMBER.matcher(text).matches()) {
      return Optional.of(new Mark(Spelling.NUMBER, new BigDecimal(text)));
    }
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return Optional.empty();
    }
    try {
      if (time.group(2) == null) {
        return at(Spelling.DATE, LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC));
      }
      LocalDateTime local = LocalDateTime.parse(time.group(1) + "T" + time.group(3));
      if (time.group(4) != null) {
        return at(Spelling.INSTANT, local.atOffset(ZoneOffset.of(time.group(4))));
      }
      return at(
          time.group(2).equals("T") ? Spelling.LOCAL : Spelling.LOCAL_WITH_SPACE,
          local.atOffset(ZoneOffset.UTC));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static Optional<Mark> at(Spelling spelling, OffsetDateTime time) {
    return Optional.of(
        new Mark(
            spelling,
            BigDecimal.valueOf(time.toEpochSecond())
                .add(BigDecimal.valueOf(time.getNano(), 9).stripTrailingZeros())));
  }

  boolean isTime() {
    return spelling != Spelling.NUMBER;
  }

  boolean exceeds(@Nullable Mark other) {
    return other == null || rank.compareTo(other.rank) > 0;
  }

  /** Whether rows may yet be written, after this moment, with a lower value. */
  boolean isAfter(Instant moment) {
    Instant own = spelling == Spelling.INSTANT ? moment : moment.minus(FURTHEST_BEHIND);
    return isTime() && rank.compareTo(BigDecimal.valueOf(own.getEpochSecond())) > 0;
  }

  /** So much lower, and a time rounded down to what its {@link #text} can say. */
  Mark less(BigDecimal amount) {
    BigDecimal lower = rank.subtract(amount);
    BigDecimal unit = BigDecimal.valueOf(spelling == Spelling.DATE ? 86_400 : 1);
    return new Mark(
        spelling, isTime() ? lower.divide(unit, 0, RoundingMode.FLOOR).multiply(unit) : lower);
  }

  String text() {
    if (!isTime()) {
      return rank.toPlainString();
    }
    String instant = Instant.ofEpochSecond(less(BigDecimal.ZERO).rank.longValue()).toString();
    return switch (spelling) {
      case DATE -> instant.replaceFirst("T.*", "");
      case LOCAL -> instant.replace("Z", "");
      case LOCAL_WITH_SPACE -> instant.replace("Z", "").replace('T', ' ');
      default -> instant;
    };
  }
}
