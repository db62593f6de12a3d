package io.sluice.engine.runtime;

/** An element cannot go on, and gets an incident of this type. */
final class Blocked extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Incidents.Type type;

  Blocked(Incidents.Type type, String cause) {
    super(cause);
    this.type = type;
  }

  Incidents.Type type() {
    return type;
  }
}
