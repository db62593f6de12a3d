package io.sluice.core.mapping;

import java.math.BigDecimal;

/** A number of rows, or a percentage of some total. */
public record Limit(BigDecimal value, boolean percentage) {
  /** The share of rejected rows beyond which an input is not trusted to replace the target's. */
  public static final Limit MOSTLY_BAD = percent(BigDecimal.valueOf(50));

  public static Limit count(long rows) {
    return new Limit(BigDecimal.valueOf(rows), false);
  }

  public static Limit percent(BigDecimal percent) {
    return new Limit(percent, true);
  }

  /** Whether {@code count} is more than the limit. Nothing is rounded. */
  public boolean exceededBy(long count, long total) {
    BigDecimal allowed =
        percentage ? value.multiply(BigDecimal.valueOf(total)).movePointLeft(2) : value;
    return BigDecimal.valueOf(count).compareTo(allowed) > 0;
  }

  /** As in a mapping: {@code 10} or {@code 2.5%}. */
  @Override
  public String toString() {
    return value.toPlainString() + (percentage ? "%" : "");
  }
}
