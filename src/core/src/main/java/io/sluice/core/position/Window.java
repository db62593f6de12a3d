package io.sluice.core.position;

import io.sluice.core.step.StepState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run reads under a watermark, as settled before the first row. Values are canonical text.
 *
 * @param reached where the mark stands, but no later than the source's present
 * @param from the least value to read, beside nulls; null for all rows
 * @param query gives those rows and the ones that were committed late; null if these cannot be told
 * @param loadedBelow rows with a lower value are not remembered, and count as read before
 * @param present the highest value that may become the mark
 * @param memory how the rows will be remembered after this run
 */
public record Window(
    Claim claim,
    @Nullable String reached,
    @Nullable String from,
    @Nullable String query,
    @Nullable String loadedBelow,
    @Nullable String present,
    Mark.Memory memory) {

  public static final StepState.Part<Window> PART = new StepState.Part<>("window", Window.class);

  /** The same, once the positions that it makes obsolete are gone. */
  public Window begun() {
    Claim rest = new Claim(claim.scope(), claim.basis(), claim.earlier(), claim.mark(), List.of());
    return new Window(rest, reached, from, query, loadedBelow, present, memory);
  }
}
