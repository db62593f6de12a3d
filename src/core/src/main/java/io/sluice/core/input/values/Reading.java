package io.sluice.core.input.values;

import io.sluice.core.Json;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TextLimit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An input column taken as a type. One column may have several readings.
 *
 * @param column its position among the input columns, from 0
 * @param extremes the pattern of {@link Conversions#extremes}, where another database may send them
 * @param json whether the text is meant as JSON, so that what a file marks as a string gets quotes
 * @param element where the text is meant as an array, how its elements are read
 * @param refusesCodes whether text such as 007 and +49 is no number
 * @param limit where the text is meant for a narrow type, which texts fit that
 */
public record Reading(
    int column,
    SqlType type,
    @Nullable String extremes,
    boolean json,
    @Nullable Reading element,
    boolean refusesCodes,
    @Nullable TextLimit limit) {

  /** The pattern that no text matches. */
  private static final String NOTHING = "(?!)";

  public Reading(int column, SqlType type) {
    this(column, type, null, false, null);
  }

  private Reading(
      int column,
      SqlType type,
      @Nullable String extremes,
      boolean json,
      @Nullable Reading element) {
    this(column, type, extremes, json, element, false, null);
  }

  /**
   * The reading for values that are meant for a type. Where only the database can read that type,
   * it gives text.
   */
  public static Reading meantFor(
      int column, SqlType type, Conversions conversions, boolean fromDatabase) {
    SqlType arriving = conversions.arrivingAs(type);
    if (conversions.isJson(type)) {
      return new Reading(column, conversions.text(), null, !fromDatabase, null);
    }
    if (arriving.kind() != SqlType.Kind.OTHER) {
      String extremes = fromDatabase ? conversions.extremes(arriving).orElse(NOTHING) : null;
      return new Reading(column, arriving, extremes, false, null);
    }
    Reading element =
        conversions
            .elementOf(type)
            .map(found -> meantFor(column, found, conversions, fromDatabase))
            .orElse(null);
    return new Reading(column, conversions.text(), null, false, element);
  }

  /** The same, but a float's {@code -0} is 0 where the database has no other. */
  public Reading takingNegativeZero() {
    return extremes == null || type.kind() != SqlType.Kind.FLOAT || "-0".matches(extremes)
        ? this
        : new Reading(column, type, extremes + "|-0", json, element);
  }

  public Reading refusingCodes() {
    return new Reading(column, type, extremes, json, element, true, limit);
  }

  public Reading within(TextLimit narrow) {
    return new Reading(column, type, extremes, json, element, refusesCodes, narrow);
  }

  /** Whether the text is beyond its limit, or a code that must not become a number. */
  public boolean refuses(String text) {
    return (limit != null && !limit.allows(text)) || (refusesCodes && isCode(text));
  }

  private static boolean isCode(String text) {
    String code = Values.trim(text);
    return code.length() > 1
        && (code.charAt(0) == '+' || (code.charAt(0) == '0' && Character.isDigit(code.charAt(1))));
  }

  /** Whether its value is always the text that arrived. */
  public boolean isVerbatim() {
    return type.holdsAnyText() && !isNested() && limit == null;
  }

  public boolean isNested() {
    return json || element != null;
  }

  /**
   * The canonical text of a value; null where it does not convert.
   *
   * @param isString whether its file marks it as a string
   * @param spelled converts a single value in the source's spelling
   */
  public @Nullable String convert(
      String text, boolean isString, BiFunction<String, SqlType, @Nullable String> spelled) {
    if (json) {
      return isString ? Json.write(text) : text;
    }
    Reading ofElement = element;
    if (ofElement != null) {
      return ArrayText.asJson(
          text,
          (value, quoted) ->
              ofElement.convert(value, false, quoted ? spelled : StoredValues::convert));
    }
    String converted = refuses(text) ? null : spelled.apply(text, type);
    if (extremes == null
        || (converted != null && !(type.kind() == SqlType.Kind.FLOAT && text.equals("-0")))) {
      return converted;
    }
    return text.matches(extremes) ? text : null;
  }
}
