package io.sluice.core.database;

import io.sluice.core.sql.Lexicon;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Spells the pieces of SQL that databases spell differently. Arguments are SQL unless named. */
public interface Syntax {

  /** Quotes an identifier. */
  String quote(String name);

  /** A table's full, quoted name. */
  String table(TableName table);

  /** A literal that is exactly this text, whatever it holds and however the session is set. */
  String text(String value);

  /** Joins texts, leaving nulls out; empty when all are null. Takes any number of parts. */
  String concat(List<String> parts);

  /** One of the parts between a text's separators, counted from 1. The text has that many. */
  default String part(String text, String separator, int number) {
    return "split_part(%s, %s, %d)".formatted(text, separator, number);
  }

  /** Where a part first stands in a text, counted from 1; 0 if it does not. */
  default String position(String part, String text) {
    return "position(%s in %s)".formatted(part, text);
  }

  /** Whether the text of a lasting table's column has exactly this part, which is not SQL. */
  default String contains(String column, String part) {
    return position(text(part), column) + " > 0";
  }

  /** What groups rows as their short text does, where grouping by a long text's type is slow. */
  default String groupingKey(String column) {
    return column;
  }

  /** A text without the repeats of one character with which it begins. */
  default String withoutLeading(String character, String text) {
    return "trim(leading %s from %s)".formatted(character, text);
  }

  /** A literal for a {@code timestamp} of a {@linkplain Workspace#lasting lasting} table. */
  default String timestamp(LocalDateTime time) {
    return DateTimeFormatter.ofPattern("'timestamp '''uuuu-MM-dd HH:mm:ss.SSSSSS''", Locale.ROOT)
        .format(time);
  }

  /** The database's own time, in UTC and without a zone. */
  default String now() {
    return "localtimestamp";
  }

  /** The MD5 of a text's UTF-8 bytes, as 32 lower-case hexadecimal digits. */
  String hash(String text);

  /** A text as a JSON string with its quotes, or the text {@code null} for a null. */
  String jsonString(String text);

  /**
   * Updates a table, known as {@code t}, from the rows of {@code relation}, known as {@code s}.
   *
   * @param assignments SQL by the unquoted name of the column to set
   */
  String update(String table, Map<String, String> assignments, String relation, String condition);

  /** The query that gives a 1 if {@code select 1 from} followed by this text has a row. */
  default String anyRow(String from) {
    return "select 1 from " + from + " limit 1";
  }

  /**
   * For the {@code on} of a join: that a row has a time, and that the joined row's start is null or
   * not after it.
   */
  default String hasBegun(String start, String time) {
    return "%2$s is not null and (%1$s is null or %1$s <= %2$s)".formatted(start, time);
  }

  /**
   * For the {@code on} of a join: that a joined row is endless, or ends after a row's time. It goes
   * with a condition that refuses a null time.
   */
  default String lastsBeyond(String endless, String end, String time) {
    return "(%s or %s > %s)".formatted(endless, end, time);
  }

  /** The same condition, for a planner that would take it to hold for a few rows only. */
  default String holdsOften(String condition) {
    return condition;
  }

  /** The same query, fenced so that a query around it does not repeat its expressions. */
  default String evaluatedOnce(String query) {
    return query;
  }

  /**
   * What follows {@code from} for the rows of a relation, known as {@code m}, whose {@code sl_row}
   * is not among those that a query gives as {@code sl_other}. It ends in a {@code where}.
   */
  default String otherRows(String relation, String numbers) {
    return "%s m left join (%s) d on sl_other = m.sl_row\nwhere sl_other is null"
        .formatted(relation, numbers);
  }

  /**
   * The query for the values that several rows have.
   *
   * @param columns a list of their names
   * @param rows what follows {@code from}, with any {@code where}
   */
  default String sharedValues(String columns, String rows) {
    return "select %1$s from %2$s group by %1$s having count(*) > 1".formatted(columns, rows);
  }

  /**
   * As {@link #sharedValues}, for short values of which nearly all differ. See also {@link
   * Workspace#groupingBySort}.
   */
  default String sharedShortValues(String columns, String rows) {
    return sharedValues(columns, rows);
  }

  /** A bigint that numbers a sorted subquery's rows from 1, in the order in which they come. */
  default String arrivalNumber() {
    return "row_number() over ()";
  }

  /** Numbers rows from 1 in this order, as a bigint whose column also takes negative numbers. */
  default String rowNumber(String order) {
    return "row_number() over (order by " + order + ")";
  }

  /** A sort key that tells all texts apart, where a column's usual collation does not. */
  default Optional<String> exactSortKey(String text) {
    return Optional.empty();
  }

  /** The most columns that a table can have, and that a query can select. */
  record ColumnLimits(int table, int query) {
    public static final ColumnLimits NONE = new ColumnLimits(Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  default ColumnLimits columnLimits() {
    return ColumnLimits.NONE;
  }

  /**
   * A user's query or expression, guarded where the database would guess at a value that is bad.
   */
  default String strict(String sql) {
    return sql;
  }

  /**
   * The last word on every statement of a session. The core writes {@code limit N} at the end of a
   * query, {@code true} and {@code false}, {@code is [not] true}, conditions as values and the
   * reverse, and standard savepoints. A database that lacks one of these rewrites it here.
   */
  default String respelled(String statement) {
    return statement;
  }

  /** The lexical rules of this database's SQL, for reading what users wrote. */
  Lexicon lexicon();
}
