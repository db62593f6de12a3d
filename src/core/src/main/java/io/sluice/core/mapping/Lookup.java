package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table in which each input row finds one row.
 *
 * @param match input columns by lookup column
 * @param where a SQL condition that narrows the table
 * @param defaults values as typed (not SQL) by lookup column, for a row with no match; a column
 *     that is absent is null
 */
public record Lookup(
    String table,
    Map<String, String> match,
    @Nullable String where,
    boolean required,
    Map<String, String> defaults,
    Origin origin) {

  public Lookup {
    match = Copies.ordered(match);
    defaults = Copies.ordered(defaults);
  }
}
