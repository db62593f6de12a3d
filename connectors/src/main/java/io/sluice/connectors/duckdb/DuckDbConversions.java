package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.Spelled;
import io.sluice.connectors.sql.StandardConversions;
import io.sluice.connectors.sql.TypeName;
import io.sluice.core.SluiceException;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import java.util.Optional;

/** TRY_CAST never fails, but takes too much: it rounds 1.5 to 2, and reads 0x10 and 1_000. */
final class DuckDbConversions extends StandardConversions {
  private static final int MOST_DIGITS = 38;
  private static final int MICROSECONDS = 6;

  /** What a mapping's {@code decimal} means. DuckDB's own would keep only three decimals. */
  private static final SqlType ANY_DECIMAL = DuckDbTypes.of("DECIMAL(38,10)");

  private static final SqlType TIMESTAMP = DuckDbTypes.of("TIMESTAMP");
  private static final SqlType ZONED = DuckDbTypes.of("TIMESTAMP WITH TIME ZONE");
  private static final String LOCAL_MOMENT =
      "[0-9]{4,}[-/][0-9]{1,2}[-/][0-9]{1,2}(?: [(]BC[)])?(?:[ T]" + Spelled.TIME + ")?";

  DuckDbConversions(Syntax syntax) {
    super(syntax);
  }

  @Override
  public SqlType text() {
    return DuckDbTypes.TEXT;
  }

  @Override
  public SqlType bigint() {
    return DuckDbTypes.BIGINT;
  }

  @Override
  public SqlType holding(SqlType foreign) {
    int size = foreign.size();
    int scale = foreign.scale();
    return switch (foreign.kind()) {
      case BOOLEAN -> DuckDbTypes.of("BOOLEAN");
      case INTEGER -> DuckDbTypes.integer(size, foreign.unsigned());
      case DECIMAL ->
          size == 0 || size > MOST_DIGITS || scale < 0 || scale > size
              ? text()
              : DuckDbTypes.of("DECIMAL(%s,%s)".formatted(size, scale));
      case FLOAT -> size == Float.SIZE ? DuckDbTypes.of("FLOAT") : DuckDbTypes.DOUBLE;
      case DATE -> DuckDbTypes.of("DATE");
      case TIME -> DuckDbTypes.of(scale > MICROSECONDS ? "TIME_NS" : "TIME");
      case TIMESTAMP -> DuckDbTypes.of(scale > MICROSECONDS ? "TIMESTAMP_NS" : "TIMESTAMP");
      case TIMESTAMP_WITH_ZONE -> ZONED;
      case BINARY -> DuckDbTypes.of("BLOB");
      case TEXT, OTHER -> text();
    };
  }

  @Override
  public boolean isJson(SqlType type) {
    return type.sql().equals("JSON");
  }

  /** Within a list, DuckDB does not read the canonical text of bytes. */
  @Override
  public Optional<SqlType> elementOf(SqlType type) {
    return Optional.of(type.sql())
        .filter(name -> name.endsWith("]"))
        .map(name -> DuckDbTypes.of(name.replaceFirst("(\\[[0-9]*])+$", "")))
        .filter(element -> element.kind() != Kind.BINARY && !isJson(element));
  }

  @Override
  public Optional<String> extremes(SqlType type) {
    if (type.kind().hasDate()) {
      return Optional.of(
          type.scale() > MICROSECONDS
              ? "-?infinity"
              : "-?infinity|" + Spelled.inYears("[1-9][0-9]{4}", type.kind()));
    }
    return type.kind() == Kind.FLOAT ? Optional.of(Spelled.EXTREME_FLOAT) : Optional.empty();
  }

  @Override
  public String asText(String value, SqlType type) {
    String text = cast(value, text());
    return switch (type.kind()) {
      case BINARY -> "('\\x' || lower(hex(%s)))".formatted(value);
      case FLOAT ->
          "replace(replace(regexp_replace(%s, '[.]0$', ''), 'inf', 'Infinity'), 'nan', 'NaN')"
              .formatted(shortExponent(text));
      // A decimal that has no whole digits is printed as .5.
      case DECIMAL -> type.size() == type.scale() ? "replace(%s, '.', '0.')".formatted(text) : text;
      default -> text;
    };
  }

  @Override
  public String asKeyText(String value, SqlType type) {
    // Adding zero takes the sign off a negative zero.
    return asText(
        type.kind() == Kind.FLOAT ? "(%s) + %s".formatted(value, cast("0", type)) : value, type);
  }

  @Override
  public String differ(String left, String right, SqlType type) {
    if (type.kind() == Kind.FLOAT) {
      return "((%1$s) is distinct from (%2$s) or ((%1$s) = 0 and signbit(%1$s) <> signbit(%2$s)) is true)"
          .formatted(left, right);
    }
    // Bytes know no collation.
    return type.kind() == Kind.TEXT || type.kind() == Kind.OTHER
        ? "(encode(%s) is distinct from encode(%s))"
            .formatted(asText(left, type), asText(right, type))
        : "((%s) is distinct from (%s))".formatted(left, right);
  }

  /** DuckDB ignores lengths, so Sluice keeps those that a mapping declares. */
  @Override
  protected SqlType declared(TypeName name, SqlType standard) {
    if (standard.kind() == Kind.TEXT) {
      return TypeName.sized(Kind.TEXT, text().sql(), standard.size(), 0);
    }
    return standard.kind() == Kind.DECIMAL && standard.size() == 0
        ? ANY_DECIMAL
        : holding(standard);
  }

  @Override
  protected Optional<SqlType> ownType(Session session, String written) {
    try {
      return session.first(
          "select typeof(cast(null as %s))".formatted(written),
          row -> DuckDbTypes.of(row.getString(1)));
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  protected String cast(String value, SqlType to) {
    return "cast(%s as %s)".formatted(value, to.sql());
  }

  @Override
  protected String matches(String text, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(text, syntax.text(pattern));
  }

  @Override
  protected String unhex(String digits) {
    return "unhex(" + digits + ")";
  }

  @Override
  protected String moment(String value, SqlType to) {
    // Not every pair of timestamp types has a cast, but each has one to and from the plain type.
    return "try(" + cast("cast(" + value + " as timestamp)", to) + ")";
  }

  @Override
  protected String narrow(String number, SqlType from, SqlType to) {
    if (to.kind() == Kind.DECIMAL && from.kind() == Kind.FLOAT) {
      // As printed, 1.005 rounds up, as it does elsewhere.
      return parse(cast(number, text()), to);
    }
    return to.kind() == Kind.INTEGER && from.kind() != Kind.INTEGER
        ? only("(%1$s) = trunc(%1$s)".formatted(number), tryCast(number, to))
        : tryCast(number, to);
  }

  @Override
  protected String parse(String text, SqlType to) {
    if (to.kind() == Kind.TIMESTAMP && to.scale() < MICROSECONDS) {
      return convert(parse(text, TIMESTAMP), TIMESTAMP, to);
    }
    String cast = tryCast(text, to);
    String isNumber = matches(text, Spelled.NUMBER);
    return switch (to.kind()) {
      case INTEGER ->
          "case when %1$s then %2$s when %3$s and contains(lower(%4$s), 'e') and %5$s = trunc(%5$s) then %2$s end"
              .formatted(
                  matches(text, Spelled.WHOLE_NUMBER),
                  cast,
                  isNumber,
                  text,
                  tryCast(text, DuckDbTypes.DOUBLE));
      case DECIMAL -> only(isNumber, cast);
      case FLOAT ->
          only(
              "(%s and isfinite(%s)) or %s"
                  .formatted(isNumber, cast, matches(text, Spelled.NOT_FINITE)),
              cast);
      case TIME -> only(matches(text, Spelled.TIME + "|24:00:00"), cast);
      default ->
          "case when %s then %s when %s then %s end"
              .formatted(
                  matches(text, LOCAL_MOMENT + "|-?infinity"),
                  "try(" + cast(text, to) + ")",
                  matches(text, LOCAL_MOMENT + Spelled.ZONE),
                  moment(cast(withSeconds(text), ZONED), to));
    };
  }

  /** TRY_CAST would turn only the bad elements of a list into nulls. */
  @Override
  protected String parseOther(String text, SqlType to) {
    String own = "try(" + cast(text, to) + ")";
    if (to.sql().equals("BIGNUM")) {
      return only(matches(trim(text), Spelled.WHOLE_NUMBER), own);
    }
    // DuckDB's own text for nested values looks like JSON, but has other escapes.
    return to.sql().endsWith("]") || to.sql().matches("(?s)(STRUCT|MAP)[(].*")
        ? either(
            "json_valid(%1$s) and regexp_matches(%1$s, '^\\s*[\\[{]')".formatted(text),
            "coalesce(try(%s), %s)".formatted(cast("cast(" + text + " as json)", to), own),
            own)
        : own;
  }

  /** DuckDB reads a zone only after seconds. */
  private static String withSeconds(String text) {
    return "regexp_replace(%s, '([ T][0-9]+:[0-9]+)([-+Z])', '\\1:00\\2')".formatted(text);
  }

  private static String tryCast(String value, SqlType to) {
    return "try_cast(%s as %s)".formatted(value, to.sql());
  }
}
