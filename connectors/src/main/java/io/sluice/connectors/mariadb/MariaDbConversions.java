package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.NumberRange;
import io.sluice.connectors.sql.Spelled;
import io.sluice.connectors.sql.StandardConversions;
import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TextLimit;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * MariaDB's casts never fail: they take 12 from {@code 12abc} and warn, and in a statement that
 * writes, the warning is an error. So no cast here ever sees a value that it would warn about.
 */
final class MariaDbConversions extends StandardConversions {
  private static final int MICROSECONDS = 6;
  private static final int LONGEST_VARCHAR = 4_000;
  private static final int LONGEST_NUMBER = 100;

  /** An expression of this length has the type LONGTEXT. */
  private static final int LONG_TEXT = 1 << 24;

  private static final String MODEST_NUMBER = Spelled.PLAIN_NUMBER + "(?:[eE][-+]?0?[0-9]{1,2})?";

  /** The doubles whose exponents have three digits, as they are printed. */
  private static final String EXTREME_DOUBLE =
      "[-+]?(?:[1-9](?:[.][0-9]+)?[eE](?:[-+]?(?:[12][0-9]{2}|30[0-7])|-3(?:0[89]|1[0-9]|2[0-3]))"
          + "|(?:4[.]9[0-9]*|5)[eE]-324"
          + "|1(?:[.](?:[0-6][0-9]*|7|7[0-8][0-9]*|7976931348623157))?[eE][+]?308)";

  private static final String DURATION =
      "-?(?:[0-7]?[0-9]{1,2}|8[0-2][0-9]|83[0-8]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?";

  private final MariaDbSyntax spelling;
  private final Product product;
  private final OwnTypes own;
  private final SqlType text;
  private final String lastTimestamp;

  /**
   * Conversions for one server.
   *
   * @param lastTimestamp the last second that a TIMESTAMP holds there
   */
  MariaDbConversions(MariaDbSyntax syntax, String lastTimestamp) {
    super(syntax);
    this.spelling = syntax;
    this.product = syntax.product();
    this.own = new OwnTypes(syntax);
    this.text = MariaDbTypes.of("longtext", product.exactCollation());
    this.lastTimestamp = lastTimestamp;
  }

  /** It does so in floats, which lose digits of money, and knows nothing of a file's spelling. */
  @Override
  public boolean computesWithText() {
    return true;
  }

  @Override
  public SqlType text() {
    return text;
  }

  @Override
  public SqlType bigint() {
    return MariaDbTypes.BIGINT;
  }

  @Override
  public SqlType holding(SqlType foreign) {
    int size = foreign.size();
    int scale = foreign.scale();
    int decimals = Math.min(scale, MICROSECONDS);
    return switch (foreign.kind()) {
      case BOOLEAN -> MariaDbTypes.of("tinyint(1)");
      case INTEGER -> integer(size, foreign.unsigned());
      case DECIMAL ->
          size == 0
                  || size > MariaDbTypes.MOST_DIGITS
                  || scale < 0
                  || scale > Math.min(size, product.mostDecimals())
              ? text()
              : MariaDbTypes.of("decimal(%s,%s)".formatted(size, scale));
      case FLOAT -> size == Float.SIZE ? MariaDbTypes.of("float") : MariaDbTypes.DOUBLE;
      case TEXT ->
          size == 0 || size > LONGEST_VARCHAR
              ? text()
              : MariaDbTypes.of("varchar(" + size + ")", product.exactCollation());
      case DATE -> MariaDbTypes.of("date");
      case TIME -> MariaDbTypes.of("time(" + decimals + ")");
      // A TIMESTAMP has few years, so a moment with a zone rests in a DATETIME too, in UTC.
      case TIMESTAMP, TIMESTAMP_WITH_ZONE ->
          TypeName.sized(foreign.kind(), "datetime(" + decimals + ")", 0, decimals);
      case BINARY -> MariaDbTypes.of("longblob");
      case OTHER -> text();
    };
  }

  @Override
  public SqlType arrivingAs(SqlType type) {
    if (type.kind() == Kind.TEXT && !MariaDbTypes.fitsByLength(type)) {
      return text();
    }
    return type.kind() == Kind.TIMESTAMP_WITH_ZONE ? holding(type) : type;
  }

  @Override
  public Optional<TextLimit> textLimit(SqlType type) {
    return type.kind() == Kind.TEXT && !MariaDbTypes.fitsByLength(type)
        ? CharacterSets.limitOf(type)
        : Optional.empty();
  }

  @Override
  public String narrowed(String text, SqlType type) {
    return cast("left(%s, %s)".formatted(text, type.size()), type);
  }

  @Override
  public boolean isJson(SqlType type) {
    return type.sql().contains(MariaDbTypes.JSON_MARK) || type.sql().equals("json");
  }

  /** A TIME is a duration of up to 35 days either way. */
  @Override
  public Optional<String> extremes(SqlType type) {
    return type.kind() == Kind.TIME
        ? Optional.of("(?=-|[0-9]{3}|2[4-9]|[3-9][0-9])" + DURATION)
        : Optional.empty();
  }

  @Override
  public boolean alwaysFits(SqlType from, SqlType to) {
    boolean narrow = to.kind() == Kind.TEXT && !MariaDbTypes.fitsByLength(to);
    return narrow ? from.equals(to) : super.alwaysFits(from, to);
  }

  /** An expression's type follows from its operands' lengths, so even a null needs its full one. */
  @Override
  public String nullOf(SqlType type) {
    String widest =
        switch (type.kind()) {
          case TEXT, BINARY ->
              "repeat(nullif('x', 'x'), %s)"
                  .formatted(type.size() == 0 ? LONG_TEXT : Math.min(type.size(), LONG_TEXT));
          case INTEGER ->
              "nullif(%1$s, %1$s)".formatted(NumberRange.of(type).orElseThrow().highest());
          default -> "null";
        };
    return cast(widest, type);
  }

  @Override
  public String literal(String canonicalText, SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> canonicalText.equals("true") ? "true" : "false";
      case TIMESTAMP_WITH_ZONE -> super.literal(canonicalText.replace("+00", ""), type);
      // A plain literal takes the collation of the column that it meets, and can use its index.
      default ->
          type.equals(text()) ? syntax.text(canonicalText) : super.literal(canonicalText, type);
    };
  }

  @Override
  public String asText(String value, SqlType type) {
    return product.exact(
        switch (type.kind()) {
          // A TINYINT(1) may hold other numbers too.
          case BOOLEAN ->
              "case (%1$s) + 0 when 1 then 'true' when 0 then 'false' else %1$s end"
                  .formatted(value);
          // Adding zero takes off ZEROFILL's padding, and makes a number of BIT's bytes.
          case INTEGER -> "(" + value + ") + 0";
          case DECIMAL -> cast(value, type);
          // A FLOAT is printed with six digits, which do not always give it back.
          // Without a length, a sort or a table keeps only the first 22 characters of a DOUBLE.
          case FLOAT ->
              (type.size() == Float.SIZE
                      ? "if(cast(concat(%1$s) as float) = %1$s, concat(%1$s), cast(%1$s + 0e0 as char(40)))"
                      : "cast(%s as char(40))")
                  .formatted(cast(value, type));
          case TIME -> withoutZeros(value, "time");
          case TIMESTAMP -> withoutZeros(value, "datetime");
          case TIMESTAMP_WITH_ZONE ->
              "concat(%s, '+00')".formatted(withoutZeros(value, "datetime"));
          case BINARY -> "concat(%s, lower(hex(%s)))".formatted(syntax.text("\\x"), value);
          default -> OwnTypes.isGeometry(type) ? OwnTypes.geometryText(value) : value;
        });
  }

  @Override
  public String asKeyText(String value, SqlType type) {
    String collation = MariaDbTypes.collation(type);
    if (type.kind() == Kind.FLOAT) {
      // Adding zero takes the sign off a zero.
      return asText("(" + value + ") + 0", type);
    }
    if (type.kind() != Kind.TEXT || collation.equals(product.exactCollation())) {
      return asText(value, type);
    }
    String text = cast(value, type);
    return product.exact(
        "hex(weight_string(%s))".formatted(Product.pads(collation) ? "rtrim(" + text + ")" : text));
  }

  @Override
  public String differ(String left, String right, SqlType type) {
    boolean asText =
        type.kind() == Kind.TEXT || (type.kind() == Kind.OTHER && !type.sql().equals("year"));
    UnaryOperator<String> compared =
        value -> asText ? asText(withoutPadding(value, type), type) : value;
    return "(not ((%s) <=> (%s)))".formatted(compared.apply(left), compared.apply(right));
  }

  @Override
  protected SqlType declared(TypeName name, SqlType standard) {
    return standard.kind() == Kind.DECIMAL && standard.size() == 0
        ? MariaDbTypes.WIDE_DECIMAL
        : holding(standard);
  }

  @Override
  protected Optional<SqlType> ownType(Session session, String written) {
    String name = written.toLowerCase(Locale.ROOT);
    if (name.matches("(tiny|medium|long)text|json")) {
      return Optional.of(text());
    }
    if (name.equals("uuid") && product == Product.MYSQL) {
      return Optional.of(OwnTypes.UUID_AS_TEXT);
    }
    return Optional.of(MariaDbTypes.of(name))
        .filter(
            type ->
                type.kind() != Kind.OTHER
                    || (product == Product.MARIADB && OwnTypes.isCastable(name)));
  }

  @Override
  protected String cast(String value, SqlType to) {
    String family = MariaDbTypes.family(to);
    if (to.kind() == Kind.TEXT) {
      return product.inCollation(withoutPadding(value, to), MariaDbTypes.collation(to));
    }
    if (to.kind() == Kind.OTHER) {
      return own.cast(value, to);
    }
    String type =
        switch (to.kind()) {
          case BOOLEAN, INTEGER -> to.unsigned() ? "unsigned" : "signed";
          case DECIMAL -> "decimal(%s,%s)".formatted(to.size(), to.scale());
          case TIMESTAMP, TIMESTAMP_WITH_ZONE -> "datetime(" + to.scale() + ")";
          case BINARY -> family.equals("binary") ? to.sql() : "binary";
          case FLOAT -> family;
          default -> to.sql();
        };
    return "cast(%s as %s)".formatted(value, type);
  }

  @Override
  protected String matches(String text, String pattern) {
    return spelling.matches(text, pattern);
  }

  @Override
  protected String trim(String text) {
    return "trim(" + text + ")";
  }

  @Override
  protected String unhex(String digits) {
    return "unhex(" + digits + ")";
  }

  @Override
  protected String fitsText(String text, SqlType to) {
    String fits =
        CharacterSets.countsUtf8Bytes(to)
            ? "octet_length(%s) <= %s".formatted(text, to.size())
            : "char_length(rtrim(%s)) <= %s".formatted(text, to.size());
    // Every character set has ASCII, which is told far sooner than a pattern is matched.
    return CharacterSets.patternOf(to)
        .map(
            pattern ->
                "%1$s and (octet_length(%2$s) = char_length(%2$s) or %3$s)"
                    .formatted(fits, product.exact(text), matches(text, pattern)))
        .orElse(fits);
  }

  @Override
  protected String moment(String value, SqlType to) {
    String inRange =
        "%s between '1970-01-01 00:00:01' and '%s.999999'".formatted(value, lastTimestamp);
    return cast(MariaDbTypes.family(to).equals("timestamp") ? only(inRange, value) : value, to);
  }

  /** MariaDB cuts surplus decimals by itself. */
  @Override
  protected String withinLastYear(String value, SqlType from, SqlType to) {
    return value;
  }

  @Override
  protected String narrow(String number, SqlType from, SqlType to) {
    String value = "(" + number + ")";
    if (to.kind() == Kind.FLOAT) {
      // The highest float is printed rounded up, which MySQL takes for an overflow.
      String within =
          to.size() == Float.SIZE
              ? "least(greatest(%1$s, -%2$s), %2$s)".formatted(value, (double) Float.MAX_VALUE)
              : value;
      return cast(
          only(fitsFloat(value, to) + (to.unsigned() ? " and " + value + " >= 0" : ""), within),
          to);
    }
    if (from.kind() == Kind.FLOAT) {
      // Compared as floats, the ends of a range would be blurred.
      return parse(asText(value, from), to);
    }
    String whole =
        to.kind() == Kind.INTEGER && from.kind() == Kind.DECIMAL
            ? " and %1$s = truncate(%1$s, 0)".formatted(value)
            : "";
    return cast(only(fitsRange(value, to) + whole, value), to);
  }

  @Override
  protected String parse(String text, SqlType to) {
    return switch (to.kind()) {
      case TIME -> cast(only(matches(text, DURATION), text), to);
      case TIMESTAMP, TIMESTAMP_WITH_ZONE -> moment(utc(text), to);
      case FLOAT ->
          convert(number(text, MODEST_NUMBER + "|" + EXTREME_DOUBLE), MariaDbTypes.DOUBLE, to);
      default -> exactNumber(text, to);
    };
  }

  @Override
  protected String parseOther(String text, SqlType to) {
    return cast(own.valid(text, to), to);
  }

  /** Casts a spelling that is sure to fit directly, and takes any other through a wide decimal. */
  private String exactNumber(String text, SqlType to) {
    int digits = NumberRange.of(to).orElseThrow().highest().precision();
    int whole = to.kind() == Kind.INTEGER ? digits - 1 : digits - to.scale();
    String sure =
        (to.unsigned() ? "" : "-?")
            + (whole < 1 ? "0" : "[0-9]{1," + whole + "}")
            + (to.scale() == 0 ? "" : "(?:[.][0-9]{1," + to.scale() + "})?");
    String wide =
        cast(
            only("abs(%s) < 1e34".formatted(number(text, MODEST_NUMBER)), text),
            MariaDbTypes.WIDE_DECIMAL);
    return either(
        matches(text, sure), cast(text, to), convert(wide, MariaDbTypes.WIDE_DECIMAL, to));
  }

  private String number(String text, String pattern) {
    String valid =
        "length(%s) <= %s and %s".formatted(text, LONGEST_NUMBER, matches(text, pattern));
    return cast(only(valid, text), MariaDbTypes.DOUBLE);
  }

  /** MariaDB reads no zones. The offset {@code +02:30} is made the time 023000, and taken off. */
  private String utc(String text) {
    String local = "regexp_replace(%s, '%s$', '')".formatted(text, Spelled.ZONE);
    String offset =
        "cast(cast(rpad(replace(coalesce(regexp_substr(%s, '[-+][0-9:]+$'), ''), ':', ''), 7, '0') as signed) as time)"
            .formatted(text);
    return "case when %s then %s when %s then subtime(%s, %s) end"
        .formatted(
            matches(text, Spelled.DATE + "(?:[ T]" + Spelled.TIME + ")?"),
            cast(text, MariaDbTypes.DATETIME),
            matches(text, "(?!9999-12-31.*-)" + Spelled.MOMENT),
            cast(local, MariaDbTypes.DATETIME),
            offset);
  }

  /**
   * A CHAR column gives no trailing spaces back, but the LONGTEXT that stands for it in a wide
   * scratch table does.
   */
  private static String withoutPadding(String value, SqlType type) {
    return MariaDbTypes.family(type).equals("char") ? "rtrim(" + value + ")" : value;
  }

  private static String withoutZeros(String value, String type) {
    return "trim(trailing '.' from trim(trailing '0' from cast(%s as %s(6))))"
        .formatted(value, type);
  }

  private SqlType integer(int bits, boolean unsigned) {
    if (bits == 0 || bits > Long.SIZE) {
      return bits == 0 ? text() : MariaDbTypes.of("decimal(40,0)");
    }
    String name = bits <= Short.SIZE ? "smallint" : bits <= Integer.SIZE ? "int" : "bigint";
    return MariaDbTypes.of(unsigned ? name + " unsigned" : name);
  }
}
