package io.sluice.core.input.values;

import io.sluice.core.mapping.Source;

/**
 * What stands in for a number of a record that cannot be read. It converts to no number, and a rule
 * keeps it out of the target's texts.
 */
public final class BadNumber {
  /** How its text begins. */
  public static final String MARK = "(bad number) ";

  private BadNumber() {}

  public static boolean mayBeIn(Source.File file) {
    return file.own().has("copybook");
  }
}
