package io.sluice.core.flow;

import io.sluice.api.PublicApi;
import io.sluice.core.database.SqlType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The code of a flow's {@code java} node: a public class with a public constructor without
 * arguments in {@code plugins/*.jar}, or a Spring bean, which runs may call at the same time.
 *
 * <p>A row maps column names, in lower case with underscores for spaces, to {@linkplain
 * SqlType.Kind canonical text} or null. After a crash the node runs again from its first row, so
 * any side effect must be safe to repeat.
 */
@FunctionalInterface
@PublicApi
public interface JavaNode {

  /**
   * The output's SQL types by column name, in order. Validation calls this too, so it must be quick
   * and change nothing.
   *
   * @param input a copy that may be changed and returned; empty for a node without {@code from}
   */
  default Map<String, String> columns(Map<String, String> input) {
    return input;
  }

  /**
   * The output rows, in order. A column that a row leaves out is null. Sluice closes the stream.
   *
   * @param input rows in order, read as they are asked for; each may be changed and passed on
   * @param parameters the run's parameters and {@code run_id}
   */
  Stream<Map<String, @Nullable String>> transform(
      Stream<Map<String, @Nullable String>> input, Map<String, @Nullable String> parameters);

  /**
   * A node that takes each row by itself. Such a node can reject a row, and bad rows before it do
   * not terminate the step. Its rows keep their file and line.
   */
  @PublicApi
  interface RowByRow extends JavaNode {

    /**
     * The rows that one input row gives, of which there may be none.
     *
     * @throws RowRejectedException to send the row to the error stack
     */
    List<Map<String, @Nullable String>> transformRow(
        Map<String, @Nullable String> row, Map<String, @Nullable String> parameters);

    @Override
    default Stream<Map<String, @Nullable String>> transform(
        Stream<Map<String, @Nullable String>> input, Map<String, @Nullable String> parameters) {
      return input.flatMap(row -> transformRow(row, parameters).stream());
    }
  }

  /** Rejects the row that a {@link RowByRow} node is at, with a reason that stewards read. */
  @PublicApi
  final class RowRejectedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RowRejectedException(String reason) {
      super(reason);
    }
  }
}
