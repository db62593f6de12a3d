package io.sluice.workers.alerts;

/**
 * A destination has not taken a message. It has no cause, since libraries quote secret addresses.
 */
final class Undelivered extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean isFinal;

  /**
   * Says why, in words that are safe to store.
   *
   * @param isFinal whether the message itself was refused, so that no later try can succeed
   */
  Undelivered(String reason, boolean isFinal) {
    super(reason);
    this.isFinal = isFinal;
  }

  boolean isFinal() {
    return isFinal;
  }
}
