package io.sluice.core.input.file;

import io.sluice.core.Plurals;
import io.sluice.core.ledger.Note;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a reading has to say about its files, in a few lines however many files there are. */
final class FileNotes {
  private static final int MOST_GUESSES_OF_AN_OPTION = 8;

  private final Map<String, Map<String, Tally>> guessesByOption = new LinkedHashMap<>();
  private final Map<String, Tally> rowsByFate = new LinkedHashMap<>();

  /** How many files or rows there are, and where the first is. */
  private record Tally(String first, long count) {
    Tally plus(Tally later) {
      return new Tally(first, count + later.count);
    }
  }

  void guess(SourceFile file, Guess guess) {
    Map<String, Tally> guesses =
        guessesByOption.computeIfAbsent(guess.option(), option -> new LinkedHashMap<>());
    boolean listed =
        guesses.containsKey(guess.text()) || guesses.size() < MOST_GUESSES_OF_AN_OPTION;
    guesses.merge(
        listed ? guess.text() : "yet other guesses", new Tally(file.path(), 1), Tally::plus);
  }

  /**
   * Counts a row that no count of the step shows as what it is.
   *
   * @param fate such as "Hidden rows passed over"
   */
  void count(SourceFile file, long line, String fate) {
    rowsByFate.merge(fate, new Tally(file.path() + ", line " + line, 1), Tally::plus);
  }

  List<Note> notes() {
    List<Note> notes = new ArrayList<>();
    guessesByOption.forEach(
        (option, guesses) ->
            guesses.forEach(
                (text, files) ->
                    notes.add(Note.guess("%s: %s (`%s`)".formatted(named(files), text, option)))));
    rowsByFate.forEach(
        (fate, rows) -> {
          String text = "%s: %d, from %s".formatted(fate, rows.count(), rows.first());
          notes.add(Note.count(text, text));
        });
    return notes;
  }

  private static String named(Tally files) {
    return files.count() == 1
        ? files.first()
        : files.first() + " and " + Plurals.count(files.count() - 1, "more file");
  }
}
