package io.sluice.core.database;

import java.util.Optional;

/**
 * Converts and compares values in SQL. A {@code value} is a column reference or another expression
 * that is cheap to repeat.
 */
public interface Conversions {

  /** Text of any length, compared exactly. */
  SqlType text();

  /** A 64-bit integer. */
  SqlType bigint();

  /** The type that a user named in a mapping, such as {@code integer} or {@code decimal(9,2)}. */
  Optional<SqlType> type(Session session, String written);

  /** The type here that holds every value of another database's type; text if there is none. */
  SqlType holding(SqlType foreign);

  /**
   * The type in which to bulk-load values that are meant for this one. It differs where only the
   * database can tell what fits, as with a narrow character set, and where the type's own text
   * depends on a locale, as that of {@code money} does; {@link #convert} does the rest.
   */
  default SqlType arrivingAs(SqlType type) {
    return type;
  }

  /**
   * For a type of text that {@linkplain #arrivingAs arrives as another}: what fits it, if that can
   * be told without the database. A file's values are then tested as they are read.
   */
  default Optional<TextLimit> textLimit(SqlType type) {
    return Optional.empty();
  }

  /** Whether arithmetic takes text for a number by rules of its own: 13 of {@code '12abc' + 1}. */
  default boolean computesWithText() {
    return false;
  }

  /** Whether the type holds JSON documents, so that a text in it needs JSON's quotes. */
  default boolean isJson(SqlType type) {
    return false;
  }

  /** The type of an array's innermost elements. Text converts to such an array from JSON too. */
  default Optional<SqlType> elementOf(SqlType type) {
    return Optional.empty();
  }

  /**
   * A regular expression for the canonical texts of the values that this type holds beyond those
   * that every database has, such as {@code NaN}.
   */
  default Optional<String> extremes(SqlType type) {
    return Optional.empty();
  }

  /** Whether every value of one type converts to the other, so that none needs checking. */
  boolean alwaysFits(SqlType from, SqlType to);

  /**
   * The value as exactly the type {@code to}, or null where it does not convert or fit: too long,
   * out of range, 30 February, {@code 1.5} for an integer. {@code 3.0} is an integer, surplus
   * decimals round as on an insert, and canonical text always converts. No value makes it fail or
   * warn. Between types that have no conversion, it goes through text.
   */
  String convert(String value, SqlType from, SqlType to);

  /** As {@link #convert}, for text that is known to be within the type's {@link #textLimit}. */
  default String narrowed(String text, SqlType type) {
    return convert(text, text(), type);
  }

  /** As {@link #convert}, for text that was a value of this very type, {@link #extremes} too. */
  default String restore(String text, SqlType type) {
    return convert(text, text(), type);
  }

  /** A null of this type. */
  String nullOf(SqlType type);

  /** A constant of this type, given its canonical text. Other text may make the statement fail. */
  String literal(String canonicalText, SqlType type);

  /** The value's {@linkplain SqlType.Kind canonical text}, which loses nothing. */
  String asText(String value, SqlType type);

  /** Text that is equal for two values exactly when a unique key takes them as equal. */
  String asKeyText(String value, SqlType type);

  /**
   * A condition, never null, that two values of this type differ. Null equals null; letter case and
   * trailing spaces count; it works for types without equality, too.
   */
  String differ(String left, String right, SqlType type);
}
