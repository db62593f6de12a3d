package io.sluice.core.position;

import io.sluice.core.database.Commits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a watermark stands. Values are canonical text, and null until a row has been loaded.
 *
 * @param windowStart the least value of which the rows that were read are remembered
 */
public record Mark(
    String column, @Nullable String value, @Nullable String windowStart, Memory memory) {

  /**
   * How its rows are remembered.
   *
   * @param horizon of a table whose late commits can be told
   * @param allRows whether those below the window are remembered too
   * @param identity the input columns that, beside the watermark's, make a changed row the same
   *     row; null where the stored rows have no identity
   */
  public record Memory(
      Commits.@Nullable Horizon horizon, boolean allRows, @Nullable List<String> identity) {
    public static final Memory UNKNOWN = new Memory(null, false, null);
  }
}
