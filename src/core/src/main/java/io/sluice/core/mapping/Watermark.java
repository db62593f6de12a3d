package io.sluice.core.mapping;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input column that tells new rows from those read before.
 *
 * @param per the parameters for whose values marks are kept apart; null unless stated
 * @param zone in which a column without a zone is written; null unless stated
 */
public record Watermark(
    String column, @Nullable Lookback lookback, @Nullable List<String> per, @Nullable ZoneId zone) {

  /** How far below the stored value a late row is still picked up. */
  public sealed interface Lookback {}

  /** For a date or time column. */
  public record Time(Duration duration) implements Lookback {}

  /** For a numeric column. */
  public record Amount(BigDecimal amount) implements Lookback {}
}
