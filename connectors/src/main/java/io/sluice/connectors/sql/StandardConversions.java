package io.sluice.connectors.sql;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import java.util.Optional;

/**
 * Decides which way a value converts, so that the same values are accepted on every database. A
 * subclass spells the single steps. A guard stands inside the cast that it protects wherever it
 * can, because planners cast constants early, whatever {@code case} is around them.
 */
public abstract class StandardConversions implements Conversions {

  private static final SqlType ANY_INTEGER = TypeName.sized(Kind.INTEGER, "integer", 32, 0);
  private static final SqlType ANY_TIMESTAMP = TypeName.sized(Kind.TIMESTAMP, "timestamp", 0, 6);

  protected final Syntax syntax;

  protected StandardConversions(Syntax syntax) {
    this.syntax = syntax;
  }

  /** Casts a value that is known to fit. */
  protected abstract String cast(String value, SqlType to);

  /** Whether the whole of a text matches a regular expression. */
  protected abstract String matches(String text, String pattern);

  /** Converts trimmed text to a number, a time or a timestamp. */
  protected abstract String parse(String text, SqlType to);

  /** Converts text to a type of the kind {@code OTHER}. */
  protected abstract String parseOther(String text, SqlType to);

  /** The bytes that valid hexadecimal digits spell. */
  protected abstract String unhex(String digits);

  /** Converts a number to another type of number, which may not hold it. */
  protected abstract String narrow(String number, SqlType from, SqlType to);

  /** The type that a user named in this database's own words. */
  protected abstract Optional<SqlType> ownType(Session session, String written);

  /** The type that a user named in standard words. */
  protected SqlType declared(TypeName name, SqlType standard) {
    return holding(standard);
  }

  /** Casts a date or timestamp to a type of timestamp; null where that does not reach it. */
  protected String moment(String value, SqlType to) {
    return cast(value, to);
  }

  protected String trim(String text) {
    return "trim(%s, %s)".formatted(text, syntax.text(" \t\r\n"));
  }

  @Override
  public Optional<SqlType> type(Session session, String written) {
    TypeName name = TypeName.of(written);
    Optional<SqlType> standard = name.standard(written);
    if (standard.isPresent()) {
      return standard.map(type -> declared(name, type));
    }
    return TypeName.isWellFormed(written) ? ownType(session, written.strip()) : Optional.empty();
  }

  @Override
  public boolean alwaysFits(SqlType from, SqlType to) {
    return TypeFit.always(from, to);
  }

  @Override
  public String convert(String value, SqlType from, SqlType to) {
    if (from.equals(to)) {
      return value;
    }
    if (alwaysFits(from, to)) {
      return cast(to.kind() == Kind.TEXT ? asText(value, from) : value, to);
    }
    if (from.kind().isNumber() && to.kind().isNumber()) {
      return narrow(value, from, to);
    }
    if (from.kind() == Kind.BOOLEAN && to.kind().isNumber()) {
      SqlType integer = holding(ANY_INTEGER);
      return convert(cast(value, integer), integer, to);
    }
    if (from.kind().hasDate() && to.kind().hasDate()) {
      return to.kind() == Kind.DATE
          ? midnight(value, to)
          : moment(to.scale() < from.scale() ? withinLastYear(value, from, to) : value, to);
    }
    if (from.kind() == Kind.BINARY && to.kind() == Kind.BINARY) {
      return limitBytes(value, to);
    }
    return fromText(asText(value, from), to);
  }

  @Override
  public String nullOf(SqlType type) {
    return cast("null", type);
  }

  @Override
  public String literal(String canonicalText, SqlType type) {
    return fromCanonical(syntax.text(canonicalText), type);
  }

  /** Casts SQL that gives canonical text. */
  public String fromCanonical(String text, SqlType type) {
    return cast(type.kind() == Kind.BINARY ? unhex("substr(" + text + ", 3)") : text, type);
  }

  /** Whether a text fits a type of limited length. As in SQL, only spaces may be cut off. */
  protected String fitsText(String text, SqlType to) {
    return "length(rtrim(%s)) <= %s".formatted(text, to.size());
  }

  /** Whether a number fits a type of the kind integer or decimal, as a decimal must be exact. */
  protected static String fitsRange(String number, SqlType to) {
    return NumberRange.of(to)
        .map(
            range ->
                to.kind() == Kind.INTEGER ? range.holdsWhole(number) : range.holdsRounded(number))
        .orElse("true");
  }

  /** Whether a number neither overflows nor underflows a type of float. */
  protected static String fitsFloat(String number, SqlType to) {
    return "(%1$s = 0 or abs(%1$s) between %2$s)"
        .formatted(
            number,
            to.size() == Float.SIZE
                ? "1e-45 and 3.4028235e38"
                : "4.9e-324 and 1.7976931348623157e308");
  }

  /** The value where the condition holds, else null. */
  protected static String only(String condition, String value) {
    return "case when %s then %s end".formatted(condition, value);
  }

  protected static String either(String condition, String value, String otherwise) {
    return "case when %s then %s else %s end".formatted(condition, value, otherwise);
  }

  /** A float's printed exponent without its plus sign and leading zero. */
  protected static String shortExponent(String text) {
    return "replace(replace(%s, 'e+', 'e'), 'e-0', 'e-')".formatted(text);
  }

  /** A timestamp, cut where rounding it to fewer decimals would leave the year 9999. */
  protected String withinLastYear(String value, SqlType from, SqlType to) {
    String last = "9999-12-31 23:59:59" + (to.scale() == 0 ? "" : "." + "9".repeat(to.scale()));
    // Only a type of microseconds reaches that year.
    return from.scale() > ANY_TIMESTAMP.scale()
        ? value
        : either(
            "(%1$s) > '%2$s' and (%1$s) <= '9999-12-31 23:59:59.999999'".formatted(value, last),
            cast(syntax.text(last), from),
            value);
  }

  private String fromText(String text, SqlType to) {
    return switch (to.kind()) {
      case TEXT -> cast(only(fitsText(text, to), "left(%s, %s)".formatted(text, to.size())), to);
      case BOOLEAN -> cast(truth(text), to);
      case DATE ->
          either(
              matches(text, Spelled.DATE),
              cast(text, to),
              midnight(parse(trim(text), holding(ANY_TIMESTAMP)), to));
      case BINARY -> {
        String valid = matches(text, Spelled.BYTES) + " and mod(length(%s), 2) = 0".formatted(text);
        yield limitBytes(unhex(only(valid, "substr(" + text + ", 3)")), to);
      }
      case OTHER -> parseOther(text, to);
      default -> parse(trim(text), to);
    };
  }

  private String truth(String text) {
    String word = "lower(" + trim(text) + ")";
    return """
        case when %1$s in ('true', 't', 'yes', 'y', 'on', '1') then true \
        when %1$s in ('false', 'f', 'no', 'n', 'off', '0') then false end"""
        .formatted(word);
  }

  /** A time of day no more fits a date than a fraction fits an integer. */
  private String midnight(String moment, SqlType to) {
    return only(moment + " = " + cast(moment, to), cast(moment, to));
  }

  private String limitBytes(String bytes, SqlType to) {
    return cast(
        to.size() == 0 ? bytes : only("octet_length(%s) <= %s".formatted(bytes, to.size()), bytes),
        to);
  }
}
