package io.sluice.core.load;

import io.sluice.api.PublicApi;
import io.sluice.core.plan.Keys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a load step will do, for {@code validate} and {@code plan}.
 *
 * @param warning why the step would end in error as things stand, such as a missing file; the lists
 *     are then empty
 * @param keyFeeders the input columns in their three groups for {@code semantic_key}
 * @param statements the SQL of its main work, in order
 * @param removes the target rows that go although no input row names them, and the limits on that
 */
@PublicApi
public record StepExplanation(
    String step,
    String strategy,
    String source,
    String target,
    @Nullable String warning,
    List<String> key,
    List<Fill> columns,
    List<Check> checks,
    Keys.Feeders keyFeeders,
    List<Statement> statements,
    @Nullable String removes) {

  /** Where a target column's value comes from. */
  public record Fill(String column, String type, String from) {}

  /** A check that every row must pass. */
  public record Check(String kind, String name, List<String> columns, String rule) {}

  /** One SQL statement, and what it is for. */
  public record Statement(String purpose, String sql) {}
}
