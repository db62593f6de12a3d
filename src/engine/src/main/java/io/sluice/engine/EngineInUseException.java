package io.sluice.engine;

import java.nio.file.Path;

/** Another engine, in this process or in another, is running on the same state folder. */
@EngineApi
public final class EngineInUseException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  EngineInUseException(Path folder) {
    super("Another engine is using " + folder + ". Wait for it to end, or stop it.");
  }
}
