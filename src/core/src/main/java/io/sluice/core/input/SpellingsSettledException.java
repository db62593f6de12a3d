package io.sluice.core.input;

/**
 * The rows so far were converted on the assumption of a spelling that the whole column did not bear
 * out. Throw them away and open the same source again: it now knows the spellings of all its files.
 */
public final class SpellingsSettledException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SpellingsSettledException() {
    super("The source must be read again");
  }
}
