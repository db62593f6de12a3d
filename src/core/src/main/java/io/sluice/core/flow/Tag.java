package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import java.util.Locale;

/** What a flow's row can carry beside its columns. A relation has only the tags that it needs. */
enum Tag {
  FILE(false),
  LINE(true),
  /** The JSON list of the columns that the row's file lacks. */
  GAPS(false),
  /** Not null in a {@link BadRow}. */
  FAULT(false),
  /** The stored row from which it stems, in a {@link Reentry}. */
  ENTRY(true),
  /** The input row from which it stems, while a node's bad rows wait to rejoin the others. */
  FROM(true);

  private final boolean isNumber;

  Tag(boolean isNumber) {
    this.isNumber = isNumber;
  }

  String column() {
    return "sl_" + name().toLowerCase(Locale.ROOT);
  }

  SqlType type(Conversions conversions) {
    return isNumber ? conversions.bigint() : conversions.text();
  }

  String none(Conversions conversions) {
    return conversions.nullOf(type(conversions));
  }
}
