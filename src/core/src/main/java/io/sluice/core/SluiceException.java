package io.sluice.core;

import io.sluice.api.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * A fault that a user can act on. Its message says what went wrong, where, and what to do next, and
 * is shown without a stack trace.
 */
@PublicApi
public class SluiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Where the fault lies, which decides what happens next. */
  public enum Kind {
    /** A wrong mapping, project file or usage. Nothing has run. */
    INVALID,
    /** Bad data, bad SQL or a missing file: the step ends in error. */
    FAILED,
    /** A lost connection, deadlock or full disk: trying again may work. */
    TRANSIENT,
    /** Only a person can decide how to go on: the run is suspended at once. */
    NEEDS_ATTENTION
  }

  private final Kind kind;

  public SluiceException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static SluiceException invalid(String message) {
    return new SluiceException(Kind.INVALID, message, null);
  }

  public static SluiceException failed(String message) {
    return new SluiceException(Kind.FAILED, message, null);
  }

  public static SluiceException failed(String message, Throwable cause) {
    return new SluiceException(Kind.FAILED, message, cause);
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
