package io.sluice.connectors.cobol;

/** A copybook describes no record that can be read. */
final class CopybookException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CopybookException(int line, String message) {
    super("line " + line + ": " + message);
  }

  CopybookException(String message) {
    super(message);
  }
}
