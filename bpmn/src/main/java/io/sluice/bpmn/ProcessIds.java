package io.sluice.bpmn;

import io.sluice.core.mapping.Strategy;

/** The ids of processes. A mapping's name has no dot, so an id with one cannot clash with it. */
public final class ProcessIds {
  /** What the template <i>Run Sluice mapping</i> calls. */
  public static final String RUN = "sluice.run";

  /** What the two templates for single steps call. */
  public static final String STEP = "sluice.step";

  /** What runs a load step that has {@code errors.review}. */
  public static final String REVIEW = "sluice.review";

  private ProcessIds() {}

  /** The process that runs a mapping: its name, unless that starts with a digit, as no id may. */
  public static String of(String mapping) {
    return Character.isDigit(mapping.charAt(0)) ? "_." + mapping : mapping;
  }

  public static String replayOf(String mapping) {
    return of(mapping) + ".replay";
  }

  public static String of(Strategy strategy) {
    return ofStrategy(strategy.keyword());
  }

  static String ofStrategy(String keyword) {
    return "sluice." + keyword.replace('_', '-');
  }
}
