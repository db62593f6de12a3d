package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import java.util.Locale;

/**
 * Something that a step says beside its counts. Notes are shown with the run, and never reach the
 * engine.
 *
 * @param subject what it is about; a later note of the same kind and subject takes its place
 */
@PublicApi
public record Note(Kind kind, String subject, String text) {
  /** In the order in which notes are shown. */
  public enum Kind {
    /** Makes a step that would succeed end in {@code warning}. */
    WARNING,
    /** Rows that no count of the step shows, such as the misses of a lookup. */
    COUNT,
    /** What was found out about a file, where no option said it. */
    GUESS,
    /** What the last {@code resume} made of the step, and of edits to the mapping. */
    RESUME,
    /** Where the step has left its watermark, which is the subject. */
    WATERMARK,
    /** The run that a {@code run} step has started, whose id is the subject. */
    RUN;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    static Kind of(String label) {
      return valueOf(label.toUpperCase(Locale.ROOT));
    }
  }

  public static Note warning(String text) {
    return new Note(Kind.WARNING, text, text);
  }

  public static Note count(String subject, String text) {
    return new Note(Kind.COUNT, subject, text);
  }

  public static Note resume(String text) {
    return new Note(Kind.RESUME, text, text);
  }

  public static Note guess(String text) {
    return new Note(Kind.GUESS, text, text);
  }
}
