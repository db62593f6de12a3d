package io.sluice.core.mapping;

import io.sluice.spi.yaml.Value;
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

  static Limit read(Value value) {
    String text = value.text().replace("_", "");
    if (text.matches("\\d{1,18}")) {
      return count(Long.parseLong(text));
    }
    if (text.matches("(\\d{1,3}(\\.\\d{1,18})?|\\.\\d{1,18}) ?%")) {
      BigDecimal percent = new BigDecimal(text.replace("%", "").strip());
      if (percent.compareTo(BigDecimal.valueOf(100)) <= 0) {
        return percent(percent);
      }
    }
    throw value.mustBe("a number of rows, such as 100, or a percentage from 0% to 100%");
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
