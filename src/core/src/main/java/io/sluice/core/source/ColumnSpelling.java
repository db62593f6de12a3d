package io.sluice.core.source;

import org.jspecify.annotations.Nullable;

/** How one column of one file spells numbers and dates. */
record ColumnSpelling(DecimalMark mark, DateOrder order, @Nullable DatePattern pattern) {
  static final ColumnSpelling STANDARD =
      new ColumnSpelling(DecimalMark.STANDARD, DateOrder.UNSETTLED, null);
}
