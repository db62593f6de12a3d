package io.sluice.core.input.values;

import io.sluice.core.Plurals;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all the values of a column without a type show. Its memory does not grow with the rows. */
public final class ColumnProfile {
  /** The hashes that all of a source's columns may keep together. */
  private static final int ROOM_FOR_HASHES = 300_000;

  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final SqlType TEXT = SqlType.of(Kind.TEXT, "text");

  final Tally truths = new Tally();
  final NumberTally numbers = new NumberTally();
  final MomentTally dates = new MomentTally();
  final MomentTally times = new MomentTally();

  /** The values that have the source's {@code date_format}. */
  long patterned;

  /** Why it is unclear how the values are spelled. */
  @Nullable String doubt;

  private final String name;
  private final Uniqueness uniqueness;
  private long rows;
  private long filled;
  private int longest;

  private record Candidate(String label, Tally tally, SqlType type) {}

  /** For one of so many columns. */
  public ColumnProfile(String name, int columns) {
    this.name = name;
    this.uniqueness = new Uniqueness(ROOM_FOR_HASHES / columns);
  }

  public String name() {
    return name;
  }

  public long rows() {
    return rows;
  }

  /** Counts a row, and gives its value trimmed: empty for a null. */
  String add(@Nullable String value) {
    rows++;
    String text = value == null ? "" : Values.trim(value);
    if (value != null && value.length() > longest) {
      longest = Math.max(longest, value.codePointCount(0, value.length()));
    }
    if (text.isEmpty()) {
      uniqueness.refute();
    } else {
      filled++;
      uniqueness.add(text);
    }
    return text;
  }

  /** The type that holds every value and all that it says, in no database's spelling. */
  public SqlType type() {
    return likeliest()
        .filter(
            best ->
                best.tally().fitting == filled
                    && !hasSomeZones()
                    && !(best.type().kind().isNumber() && numbers.hasStrayCode))
        .map(Candidate::type)
        .orElse(TEXT);
  }

  /** Why it is text, if it is nearly something else. */
  public Optional<String> nearMiss() {
    if (type().kind() != Kind.TEXT) {
      return Optional.empty();
    }
    if (doubt != null) {
      return Optional.of(doubt);
    }
    return likeliest()
        .map(
            best ->
                best.tally().fitting == filled
                    ? (hasSomeZones()
                        ? "only some of its times have a zone"
                        : best.label() + ", but for a malformed row")
                    : "%s, but for %s%s"
                        .formatted(
                            best.label(),
                            Plurals.count(filled - best.tally().fitting, "row"),
                            best.tally().firstMisfit == 0
                                ? ""
                                : " (first on line " + best.tally().firstMisfit + ")"));
  }

  /** Whether every row has a value of its own, of a type that keys have. */
  public boolean isLikelyKey() {
    SqlType type = type();
    return rows > 1 && uniqueness.holds() && type.scale() == 0 && type.kind() != Kind.BOOLEAN;
  }

  /** Whether its name could be one more of its values. Tables often have years for names. */
  public boolean isNamedLikeItsValues() {
    return likeliest()
        .filter(
            best ->
                best.type().kind().isNumber()
                    ? DecimalMark.UNSETTLED.plain(name) != null && !YEAR.matcher(name).matches()
                    : best.type().kind().hasDate() && DateScanner.date(name) != null)
        .isPresent();
  }

  /** What those of its values need that are of the same family as a column's present type. */
  public SqlType needsBeside(SqlType present) {
    return switch (present.kind()) {
      case TEXT ->
          sized(
              Kind.TEXT,
              longest <= present.size() ? present.size() : Integer.highestOneBit(longest) * 2,
              0);
      case INTEGER -> number(numbers.neededScale);
      case DECIMAL -> decimalBeside(present);
      case DATE ->
          dates.pastMidnight ? sized(Kind.TIMESTAMP, 0, MomentTally.MICROSECONDS) : present;
      case TIMESTAMP, TIMESTAMP_WITH_ZONE, TIME ->
          (present.kind() == Kind.TIME ? times : dates).scale > present.scale()
              ? sized(present.kind(), 0, MomentTally.MICROSECONDS)
              : present;
      default -> present;
    };
  }

  private SqlType decimalBeside(SqlType present) {
    int scale = Math.max(present.scale(), numbers.neededScale);
    return sized(
        Kind.DECIMAL,
        Math.max(1, (numbers.bits() == 1 ? 0 : numbers.wholeDigits()) + scale),
        scale);
  }

  /**
   * The type that most values have. A date such as 20240229 is a number unless a format says so.
   */
  private Optional<Candidate> likeliest() {
    Kind withTime = dates.withZone > 0 ? Kind.TIMESTAMP_WITH_ZONE : Kind.TIMESTAMP;
    Candidate date =
        dates.withTime == 0
            ? new Candidate("date", dates, sized(Kind.DATE, 0, 0))
            : new Candidate("timestamp", dates, sized(withTime, 0, MomentTally.MICROSECONDS));
    return Stream.of(
            patterned == filled
                ? date
                : new Candidate(
                    numbers.scale == 0 ? "integer" : "decimal", numbers, number(numbers.scale)),
            date,
            new Candidate("time", times, sized(Kind.TIME, 0, MomentTally.MICROSECONDS)),
            new Candidate("boolean", truths, sized(Kind.BOOLEAN, 0, 0)))
        .filter(candidate -> candidate.tally().fitting * 2 > filled)
        .findFirst();
  }

  private boolean hasSomeZones() {
    return dates.withZone > 0 && dates.withZone < filled;
  }

  private SqlType number(int scale) {
    return scale == 0 && numbers.bits() <= Long.SIZE
        ? sized(Kind.INTEGER, numbers.bits(), 0)
        : sized(Kind.DECIMAL, numbers.wholeDigits() + scale, scale);
  }

  private static SqlType sized(Kind kind, int size, int scale) {
    return new SqlType(kind, kind.name().toLowerCase(Locale.ROOT), size, scale, false);
  }
}
