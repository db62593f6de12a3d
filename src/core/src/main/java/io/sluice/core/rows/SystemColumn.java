package io.sluice.core.rows;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** Sluice's own columns in its scratch tables. Each prints as its name in SQL. */
public enum SystemColumn {
  /** The row's number, from 1. Recycled rows come first, with negative ones. */
  ROW(true),
  /** The error stack's row that it is. */
  ERROR_ID(true),
  /** The error stack's row whose fix it has. */
  FIX_ID(true),
  /** When a recycled row first arrived. */
  BATCH(true),
  LINE(true),
  FILE(false),
  /** How its file spells dates and numbers, unless in the standard way. */
  SPELLINGS(false),
  /** Why it is no row, with its whole text. */
  MALFORMED(false),
  /** A stored row's hash as it arrived, before any fix. */
  FINGERPRINT(false),
  /** Null in a row that is well formed and whose values have all converted. */
  DOUBT(true),

  /** From here on, a mapped row's. Its place in the order of the input; rows that tie share one. */
  RANK,
  FILTERED,
  /** Whether {@code delete_when} holds for it. */
  DELETE,
  /** The marks of the rules that it breaks; null in a valid row. */
  FAULTS,
  /** Their reasons, as JSON with a comma before each. */
  REASONS,
  /** Its semantic key as text. */
  LINE_KEY,

  /** From here on, a judged row's. The letter of what it would do to the target. */
  ACTION,
  /** The letter of its verdict, if it was filtered or replaced before the checks. */
  ASIDE,
  /** The letter of its verdict, if it is held or superseded. */
  FATE,
  /** Its place in the order of writing; null once it has been written. */
  SEQ,
  /** Orders the statements. */
  LEVEL,
  /** Its update key as text, unless it is a plain insert or update. */
  KEY;

  /** A staged row's origin and faults, which come before its values. */
  public static final List<SystemColumn> STAGED = List.copyOf(EnumSet.range(ROW, DOUBT));

  private final boolean isNumber;

  /** One that takes its type from the query that fills it. */
  SystemColumn() {
    this(false);
  }

  SystemColumn(boolean isNumber) {
    this.isNumber = isNumber;
  }

  /** Where a staged row has it, from 0. */
  @SuppressWarnings("EnumOrdinal") // STAGED is in this order, and every row asks.
  public int position() {
    return ordinal();
  }

  public Column column(Conversions conversions) {
    return new Column(toString(), isNumber ? conversions.bigint() : conversions.text());
  }

  public String sql() {
    return "sl_" + name().toLowerCase(Locale.ROOT);
  }

  public String isNull() {
    return sql() + " is null";
  }

  public String isSet() {
    return sql() + " is not null";
  }

  @Override
  public String toString() {
    return sql();
  }
}
