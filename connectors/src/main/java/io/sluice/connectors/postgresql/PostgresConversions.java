package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.NumberRange;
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
import java.util.Set;
import java.util.UUID;

final class PostgresConversions extends StandardConversions {
  /** Longer numbers could overflow even {@code numeric}. */
  private static final int LONGEST_NUMBER = 15_000;

  /** Shorter numbers without an exponent fit every float. */
  private static final int SHORT_NUMBER = 30;

  private static final int MOST_DIGITS = 1_000;
  private static final int LONGEST_VARCHAR = 10_485_760;
  private static final String UUID = "[{]?[0-9a-fA-F]{4}(?:-?[0-9a-fA-F]{4}){7}[}]?";

  /**
   * What the server may try to read as a timestamp: a whole year first, or a month by its name.
   * That leaves out {@code 03/04/2024}, {@code 24-1-2} and {@code yesterday}.
   */
  private static final String UNAMBIGUOUS_MOMENT =
      "-?infinity|[0-9]{4}.*|[^:]*[A-Za-z]{3}.*[ ,/-][0-9]{4}(?:[^0-9].*)?";

  /** The types that cut a longer text in silence. */
  private static final Set<String> CUTTING = Set.of("name", "\"char\"");

  private final InputCheck inputCheck;

  PostgresConversions(Syntax syntax, InputCheck inputCheck) {
    super(syntax);
    this.inputCheck = inputCheck;
  }

  @Override
  public SqlType text() {
    return PostgresTypes.TEXT;
  }

  @Override
  public SqlType bigint() {
    return PostgresTypes.BIGINT;
  }

  @Override
  public SqlType holding(SqlType foreign) {
    int size = foreign.size();
    return switch (foreign.kind()) {
      case BOOLEAN -> PostgresTypes.of("boolean");
      case INTEGER -> integer(foreign.unsigned() && size > 0 ? size + 1 : size);
      case DECIMAL ->
          size == 0 || size > MOST_DIGITS
              ? PostgresTypes.NUMERIC
              : PostgresTypes.of("numeric(%s,%s)".formatted(size, foreign.scale()));
      case FLOAT -> PostgresTypes.of(size == Float.SIZE ? "real" : "double precision");
      case TEXT ->
          size == 0 || size > LONGEST_VARCHAR
              ? text()
              : PostgresTypes.of("character varying(" + size + ")");
      case DATE -> PostgresTypes.of("date");
      case TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE ->
          PostgresTypes.temporal(foreign.kind(), foreign.scale());
      case BINARY -> PostgresTypes.of("bytea");
      case OTHER -> text();
    };
  }

  @Override
  public SqlType arrivingAs(SqlType type) {
    return Money.is(type) ? Money.plain(type) : type;
  }

  @Override
  public boolean isJson(SqlType type) {
    return type.sql().equals("json") || type.sql().equals("jsonb");
  }

  /** Boxes are separated by semicolons, and an element of JSON may be an array itself. */
  @Override
  public Optional<SqlType> elementOf(SqlType type) {
    return Optional.of(arrivingAs(type))
        .filter(PostgresTypes::isArray)
        .map(array -> PostgresTypes.of(PostgresTypes.name(array).replace("[]", "")))
        .filter(element -> !isJson(element) && !element.sql().equals("box"));
  }

  @Override
  public Optional<String> extremes(SqlType type) {
    Kind kind = type.kind();
    if (kind.hasDate()) {
      return Optional.of(
          "-?infinity|%s|%s BC"
              .formatted(
                  Spelled.inYears("[1-9][0-9]{4}", kind),
                  Spelled.inYears("(?!0000)[0-3][0-9]{3}", kind)));
    }
    return kind == Kind.FLOAT || kind == Kind.DECIMAL
        ? Optional.of(kind == Kind.DECIMAL && type.size() > 0 ? "NaN" : Spelled.EXTREME_FLOAT)
        : Optional.empty();
  }

  @Override
  public String convert(String value, SqlType from, SqlType to) {
    if (!from.equals(to) && Money.is(from) && to.kind() != Kind.TEXT) {
      return convert(cast(value, Money.plain(from)), Money.plain(from), to);
    }
    if (Money.is(to) && (from.kind().isNumber() || from.equals(Money.plain(to)))) {
      return Money.from(convert(value, from, Money.plain(to)), to);
    }
    return super.convert(value, from, to);
  }

  @Override
  public String restore(String text, SqlType type) {
    String converted = convert(text, text(), type);
    return extremes(type)
        .map(extremes -> either(matches(text, extremes), cast(text, type), converted))
        .orElse(converted);
  }

  @Override
  public String asText(String value, SqlType type) {
    String text = "cast(%s as text)".formatted(value);
    if (!PostgresTypes.collation(type).isEmpty()) {
      return "(%s collate \"default\")".formatted(text);
    }
    return type.kind() == Kind.FLOAT ? shortExponent(text) : text;
  }

  @Override
  public String asKeyText(String value, SqlType type) {
    String collation = PostgresTypes.collation(type);
    if (!collation.isEmpty()) {
      // SQL cannot get at a collation's sort key, but these hashes are taken from it.
      return "(hashtextextended(%1$s, 1) || ' ' || hashtextextended(%1$s, 2))"
          .formatted("cast(" + value + " as text)" + collation);
    }
    if (type.sql().endsWith("citext")) {
      return "lower(" + asText(value, type) + ")";
    }
    if (type.sql().startsWith("interval")) {
      return asText("justify_interval(" + value + ")", type);
    }
    return switch (type.kind()) {
      case DECIMAL -> asText("trim_scale(" + value + ")", type);
      // Adding zero takes the sign off a negative zero.
      case FLOAT -> asText("(%s) + %s".formatted(value, cast("0", type)), type);
      default -> asText(value, type);
    };
  }

  @Override
  public String differ(String left, String right, SqlType type) {
    String comparison =
        switch (type.kind()) {
          case OTHER ->
              "cast(%s as text) collate \"C\" is distinct from cast(%s as text) collate \"C\"";
          case TEXT -> "(%s) collate \"C\" is distinct from (%s) collate \"C\"";
          case FLOAT ->
              "(%1$s) is distinct from (%2$s) or ((%1$s) = 0 and cast(%1$s as text) <> cast(%2$s as text)) is true";
          default -> "(%s) is distinct from (%s)";
        };
    return "(" + comparison.formatted(left, right) + ")";
  }

  @Override
  protected SqlType declared(TypeName name, SqlType standard) {
    return name.words().equals("char") || name.words().equals("character")
        ? PostgresTypes.of("character(" + standard.size() + ")")
        : holding(standard);
  }

  @Override
  protected Optional<SqlType> ownType(Session session, String written) {
    // A name that the server cannot parse would abort the transaction.
    boolean guarded = Connections.inTransaction(session);
    if (guarded) {
      session.execute("savepoint sluice_type");
    }
    try {
      String query = "select cast(null as %s)".formatted(written);
      return Optional.of(session.dialect().catalog().describe(session, query).get(0).type());
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      return Optional.empty();
    } finally {
      if (guarded) {
        session.execute("rollback to sluice_type; release sluice_type");
      }
    }
  }

  @Override
  protected String cast(String value, SqlType to) {
    String cast = "cast(%s as %s)".formatted(value, PostgresTypes.name(to));
    String collation = PostgresTypes.collation(to);
    return collation.isEmpty() ? cast : "(" + cast + collation + ")";
  }

  @Override
  protected String matches(String text, String pattern) {
    return "%s collate \"C\" ~ %s".formatted(text, syntax.text("^(?:" + pattern + ")$"));
  }

  @Override
  protected String trim(String text) {
    return "btrim(%s, E' \\t\\r\\n')".formatted(text);
  }

  @Override
  protected String unhex(String digits) {
    return "decode(%s, 'hex')".formatted(digits);
  }

  @Override
  protected String narrow(String number, SqlType from, SqlType to) {
    String value = "(" + number + ")";
    if (to.kind() == Kind.FLOAT) {
      String notFinite = " or %s in ('NaN', 'Infinity', '-Infinity')".formatted(value);
      return cast(only(fitsFloat(value, to) + notFinite, value), to);
    }
    if (to.kind() == Kind.DECIMAL && from.kind() == Kind.FLOAT) {
      return convert(cast(value, PostgresTypes.NUMERIC), PostgresTypes.NUMERIC, to);
    }
    String whole =
        to.kind() == Kind.INTEGER && from.kind() != Kind.INTEGER
            ? " and %1$s = trunc(%1$s)".formatted(value)
            : "";
    String notANumber =
        to.kind() == Kind.DECIMAL && from.kind() == Kind.DECIMAL
            ? " or %s = 'NaN'".formatted(value)
            : "";
    return cast(only(fitsRange(value, to) + whole + notANumber, value), to);
  }

  @Override
  protected String parse(String text, SqlType to) {
    return switch (to.kind()) {
      case TIME ->
          cast(
              only(matches(text, Spelled.TIME + "|24:00:00"), cut(text, "^23:59:59", to.scale())),
              to);
      case TIMESTAMP, TIMESTAMP_WITH_ZONE -> parseMoment(text, to);
      default -> parseNumber(text, to);
    };
  }

  @Override
  protected String parseOther(String text, SqlType to) {
    if (to.sql().equals("uuid")) {
      String paired = " and starts_with(%1$s collate \"C\", '{') = (right(%1$s, 1) = '}')";
      return cast(only(matches(text, UUID) + paired.formatted(text), text), to);
    }
    if (Money.is(to)) {
      String printed = input(text, to);
      return "coalesce(%s, %s)"
          .formatted(
              Money.from(convert(text, text(), Money.plain(to)), to),
              only(asText(printed, to) + " = " + text, printed));
    }
    if (PostgresTypes.isArray(to)) {
      // An array's own text may start with its bounds.
      String isJson = matches(text, "\\s*[[](?!-?[0-9]+:).*");
      return input(
          either(isJson, inputCheck.arrayFromJson(text, PostgresTypes.name(to)), text), to);
    }
    TypeName name = TypeName.of(to.sql());
    if (name.words().equals("time with time zone")) {
      return input(cut(text, "^23:59:59", name.argument(0, PostgresTypes.MICROSECONDS)), to);
    }
    String value = input(text, to);
    return CUTTING.contains(to.sql()) ? only(asText(value, to) + " = " + text, value) : value;
  }

  /** Has the type read the text in its own way. */
  private String input(String text, SqlType to) {
    return cast(only(inputCheck.anyType(text, PostgresTypes.name(to)), text), to);
  }

  /** Read without its zone, a timestamp would drop the offset in silence. */
  private String parseMoment(String text, SqlType to) {
    SqlType zoned = PostgresTypes.of("timestamptz");
    // With an offset, any hour may be the year's last.
    String inRange = either(text + " like '9999-12-31%'", cut(text, ":59", zoned.scale()), text);
    return convert(
        cast(
            "case when %s then %s when %s then %s end"
                .formatted(
                    matches(text, Spelled.MOMENT),
                    inRange,
                    matches(text, UNAMBIGUOUS_MOMENT),
                    only(inputCheck.builtInType(text, "timestamptz"), text)),
            zoned),
        zoned,
        to);
  }

  /** Cuts the decimals after a pattern, which the server would round up. */
  private static String cut(String text, String second, int decimals) {
    String kept = decimals == 0 ? ")[.]" : "[.][0-9]{" + decimals + "})";
    return "regexp_replace(%s collate \"C\", '(%s%s[0-9]+', '\\1')".formatted(text, second, kept);
  }

  /** Casts the usual spelling directly, and takes any other through {@code numeric}. */
  private String parseNumber(String text, SqlType to) {
    String number =
        cast(only(spelled(text, Spelled.NUMBER, LONGEST_NUMBER), text), PostgresTypes.NUMERIC);
    String anySpelling = convert(number, PostgresTypes.NUMERIC, to);
    int digits = NumberRange.of(to).map(range -> range.highest().precision()).orElse(0);
    String usual =
        switch (to.kind()) {
          case INTEGER -> spelled(text, "-?[0-9]+", digits - 1);
          case FLOAT ->
              spelled(text, Spelled.PLAIN_NUMBER + "|" + Spelled.NOT_FINITE, SHORT_NUMBER);
          default -> {
            int safeDigits = Math.min(digits - to.scale() - 1, SHORT_NUMBER);
            yield safeDigits < 1
                ? "false"
                : spelled(text, "-?[0-9]{1," + safeDigits + "}(?:[.][0-9]+)?", LONGEST_NUMBER);
          }
        };
    return either(usual, cast(text, to), anySpelling);
  }

  private String spelled(String text, String pattern, int longest) {
    return "%s and octet_length(%s) <= %s".formatted(matches(text, pattern), text, longest);
  }

  private static SqlType integer(int bits) {
    if (bits == 0 || bits > Long.SIZE) {
      return PostgresTypes.NUMERIC;
    }
    return PostgresTypes.of(
        bits <= Short.SIZE ? "smallint" : bits <= Integer.SIZE ? "integer" : "bigint");
  }
}
