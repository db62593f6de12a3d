package io.sluice.core.input.values;

import org.jspecify.annotations.Nullable;

/** How one column of one file spells numbers and dates. */
public record ColumnSpelling(DecimalMark mark, DateOrder order, @Nullable DatePattern pattern) {
  public static final ColumnSpelling STANDARD =
      new ColumnSpelling(DecimalMark.STANDARD, DateOrder.UNSETTLED, null);
}
