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
public final class FileNotes {
  private static final int MOST_GUESSES_OF_AN_OPTION = 8;

  private final Map<String, Map<String, Tally>> guessesByOption = new LinkedHashMap<>();
  private final Map<String, Tally> rowsByFate = new LinkedHashMap<>();

  /** How many files or rows there are, and where the first is. */
  public record Tally(String first, long count) {
    Tally plus(Tally later) {
      return new Tally(first, count + later.count);
    }
  }

  /** All that it has counted, in the order in which it came. */
  public record Tallies(
      Map<String, Map<String, Tally>> guessesByOption, Map<String, Tally> rowsByFate) {}

  Tallies tallies() {
    return new Tallies(guessesByOption, rowsByFate);
  }

  /** Takes in what was counted in the files that follow. */
  public void add(Tallies later) {
    later
        .guessesByOption()
        .forEach(
            (option, guesses) ->
                guesses.forEach(
                    (text, files) -> guessesOf(option).merge(text, files, Tally::plus)));
    later.rowsByFate().forEach((fate, rows) -> rowsByFate.merge(fate, rows, Tally::plus));
  }

  void guess(SourceFile file, Guess guess) {
    guessesOf(guess.option()).merge(guess.text(), new Tally(file.path(), 1), Tally::plus);
  }

  private Map<String, Tally> guessesOf(String option) {
    return guessesByOption.computeIfAbsent(option, key -> new LinkedHashMap<>());
  }

  /**
   * Counts a row that no count of the step shows as what it is.
   *
   * @param fate such as "Hidden rows passed over"
   */
  void count(SourceFile file, long line, String fate) {
    rowsByFate.merge(fate, new Tally(file.path() + ", line " + line, 1), Tally::plus);
  }

  public List<Note> notes() {
    List<Note> notes = new ArrayList<>();
    guessesByOption.forEach(
        (option, guesses) ->
            shortened(guesses)
                .forEach(
                    (text, files) ->
                        notes.add(
                            Note.guess("%s: %s (`%s`)".formatted(named(files), text, option)))));
    rowsByFate.forEach(
        (fate, rows) -> {
          String text = "%s: %d, from %s".formatted(fate, rows.count(), rows.first());
          notes.add(Note.count(text, text));
        });
    return notes;
  }

  private static Map<String, Tally> shortened(Map<String, Tally> guesses) {
    Map<String, Tally> listed = new LinkedHashMap<>();
    guesses.forEach(
        (text, files) ->
            listed.merge(
                listed.size() < MOST_GUESSES_OF_AN_OPTION ? text : "yet other guesses",
                files,
                Tally::plus));
    return listed;
  }

  private static String named(Tally files) {
    return files.count() == 1
        ? files.first()
        : files.first() + " and " + Plurals.count(files.count() - 1, "more file");
  }
}
