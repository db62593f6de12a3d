package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.RecordInput.FramingException;
import io.sluice.connectors.cobol.Storage.Floats;
import io.sluice.connectors.cobol.Storage.Occurs;
import io.sluice.connectors.cobol.Storage.Records;
import io.sluice.connectors.text.Unpacked;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tries a copybook on a file's first records, to settle what the source leaves open and to stop
 * where the layout is off. Binary data has no syntax, so it would otherwise load as junk.
 */
final class StorageChoice {
  static final String CUT_OFF_OR_OTHER =
      "The file is cut off, or the copybook or `records` does not describe it.";

  private static final int SAMPLE = 200;

  /** Among fewer, bad records may be just that. */
  private static final int BAD_RECORDS_OF_A_WRONG_LAYOUT = 5;

  private final SourceFile file;
  private final Layout layout;
  private final Stated stated;

  /** The source's options; null where it leaves one out. */
  record Stated(
      Charset encoding,
      @Nullable Records records,
      @Nullable Occurs occurs,
      @Nullable Floats floats,
      int skip) {}

  /**
   * How the first records fare.
   *
   * @param broken whether the file could not be cut into records
   */
  private record Trial(Storage storage, int records, int bad, boolean broken, String fault) {
    double badShare() {
      return broken ? 1 + 1.0 / (1 + records - bad) : (double) bad / Math.max(records, 1);
    }
  }

  StorageChoice(SourceFile file, Layout layout, Stated stated) {
    this.file = file;
    this.layout = layout;
    this.stated = stated;
  }

  Storage choose() throws IOException {
    CodePage page = new CodePage(stated.encoding());
    if (!page.suitsCopybooks()) {
      throw file.fault("a copybook counts bytes, so `encoding` cannot be " + page.charset() + ".");
    }
    Trial best = best(page, stated.records());
    if (best.badShare() <= 0.5) {
      return best.storage();
    }
    String remedy = remedy(page, best);
    if (remedy == null && !best.broken() && best.bad() < BAD_RECORDS_OF_A_WRONG_LAYOUT) {
      return best.storage();
    }
    String finding =
        best.broken()
            ? best.fault()
            : "the copybook does not fit %d of the first %d records (%s)"
                .formatted(best.bad(), best.records(), best.fault());
    String check =
        best.broken()
            ? CUT_OFF_OR_OTHER
            : "Check that it is this file's copybook, whose records have %d bytes."
                .formatted(layout.record().size());
    throw file.fault(finding + ". " + Objects.requireNonNullElse(remedy, check));
  }

  List<Guess> guesses(Storage storage) {
    List<Guess> guesses = new ArrayList<>();
    if (stated.records() == null && storage.records() != Records.FIXED) {
      String framing = storage.records() == Records.RDW ? "have descriptor words" : "are lines";
      guesses.add(new Guess("records", "the records " + framing));
    }
    if (stated.occurs() == null && layout.shifts()) {
      guesses.add(new Guess("occurs", "the room of unused entries is " + word(storage.occurs())));
    }
    if (stated.floats() == null && layout.hasFloats()) {
      guesses.add(new Guess("floats", "the floats are " + storage.floats() + "'s"));
    }
    return guesses;
  }

  private @Nullable String remedy(CodePage page, Trial failed) throws IOException {
    Trial reframed = best(page, null);
    if (reframed.badShare() < 0.1) {
      return "They fit with `records: " + word(reframed.storage().records()) + "`.";
    }
    Trial recoded =
        best(
            new CodePage(page.isEbcdic() ? StandardCharsets.UTF_8 : Charset.forName("IBM037")),
            null);
    if (recoded.badShare() >= 0.1 || recoded.badShare() >= failed.badShare()) {
      return null;
    }
    return page.isEbcdic()
        ? "The file is not EBCDIC: remove `encoding`."
        : "The file is EBCDIC: set `encoding` to its code page, such as IBM037, IBM273 or IBM1047.";
  }

  /** Of those that do equally well, the first is the usual one. */
  private Trial best(CodePage page, @Nullable Records framing) throws IOException {
    List<Floats> floats =
        !page.isEbcdic()
            ? List.of(Floats.IEEE)
            : layout.hasFloats() ? List.of(Floats.values()) : List.of(Floats.IBM);
    List<Occurs> occurs = layout.shifts() ? List.of(Occurs.values()) : List.of(Occurs.CLOSED);
    Trial best = null;
    for (Records records : either(framing, List.of(Records.values()))) {
      for (Occurs room : either(stated.occurs(), occurs)) {
        for (Floats kind : either(stated.floats(), floats)) {
          Trial trial = trial(new Storage(page, records, room, kind), framing == null);
          best = best == null || trial.badShare() < best.badShare() ? trial : best;
        }
      }
    }
    return Objects.requireNonNull(best);
  }

  private static <T> List<T> either(@Nullable T stated, List<T> possible) {
    return stated == null ? possible : List.of(stated);
  }

  private Trial trial(Storage storage, boolean guessing) throws IOException {
    int records = 0;
    int bad = 0;
    String first = "";
    try (RecordInput input = new RecordInput(Unpacked.open(file), layout, storage)) {
      RecordDecoder decoder = new RecordDecoder(layout, storage, input.record());
      while (records < SAMPLE && input.next()) {
        if (input.number() <= stated.skip()) {
          continue;
        }
        if (guessing && input.lacksLineEnd() && input.number() == 1) {
          return new Trial(storage, 0, 0, true, "the file has no line ends");
        }
        records++;
        String fault =
            decoder.decode(input.number()).stream()
                .map(RecordDecoder.Entry::fault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (fault != null && bad++ == 0) {
          first = "in record " + input.number() + ", " + fault;
        }
      }
      return new Trial(storage, records, bad, false, first);
    } catch (FramingException e) {
      return new Trial(storage, records, bad, true, String.valueOf(e.getMessage()));
    }
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
