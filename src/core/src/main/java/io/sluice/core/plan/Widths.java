package io.sluice.core.plan;

import io.sluice.core.database.Syntax;

/** Keeps a step's scratch tables and queries within the columns that its database allows. */
record Widths(Planning planning) {
  /** Up to this many columns of a query may stand for one of the source or the target. */
  private static final int MOST_FOR_EACH = 6;

  /**
   * A value and its kept text both stay in the row while they are short, and a row has about 8 KB.
   */
  private static final int MOST_FOR_TWO_TEXTS = 11;

  /** A row's number, origin and verdict. */
  private static final int OWN_COLUMNS = 12;

  /** Whether so many columns must be carried sparingly, which is a little slower. */
  boolean isWide(int columns) {
    return columns > limits().table() / MOST_FOR_EACH;
  }

  /** Whether the kept texts of so many columns must be {@link PackedTexts}. */
  boolean packsTexts(int columns) {
    return columns > limits().table() / MOST_FOR_TWO_TEXTS;
  }

  /** Comes first, as planning a source that is far too wide takes long. */
  void requireRoomFor(SourceShape source) {
    require(OWN_COLUMNS + source.columns().size() + 1, limits().table());
  }

  void requireRoomFor(Input input, Transform transform, Checks checks) {
    int staged = OWN_COLUMNS + input.valueColumns(planning.dialect()).size();
    int judged =
        OWN_COLUMNS
            + transform.written().size()
            + checks.uniques().stream().mapToInt(unique -> unique.parts().size() + 3).sum()
            + checks.selfReferences().stream()
                .mapToInt(reference -> 2 * reference.parentColumns().size() + 1)
                .sum();
    require(Math.max(staged, judged), limits().table());
    int read = checks.reads() == null ? 0 : checks.reads().size();
    require(
        Math.max(staged + added(transform.layers()), judged + read + added(checks.layers())),
        limits().query());
  }

  private static int added(Layers layers) {
    return layers.risks().size()
        + layers.layers().stream().mapToInt(layer -> layer.columns().size()).sum();
  }

  private void require(int needed, int allowed) {
    if (needed > allowed) {
      throw planning
          .step()
          .origin()
          .invalid(
              "The step is too wide for %s: with Sluice's own it needs %d columns in one place, and the database allows %d. An expression or a check takes about three. Read fewer columns, or fill the table in two steps."
                  .formatted(planning.dialect().name(), needed, allowed));
    }
  }

  private Syntax.ColumnLimits limits() {
    return planning.syntax().columnLimits();
  }
}
