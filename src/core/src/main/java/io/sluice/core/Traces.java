package io.sluice.core;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stack traces for the log. An exception's message may quote a row, so they have none. */
public final class Traces {
  private static final int MOST_CAUSES = 20;

  private Traces() {}

  /** The class and the frames of the fault and of each of its causes. */
  public static String withoutMessages(Throwable fault) {
    return causes(fault)
        .map(
            cause ->
                cause.getClass().getName()
                    + Arrays.stream(cause.getStackTrace())
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining()))
        .collect(Collectors.joining("\nCaused by: "));
  }

  /** The fault, then its cause, and so on. */
  public static Stream<Throwable> causes(Throwable fault) {
    return Stream.iterate(fault, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }
}
