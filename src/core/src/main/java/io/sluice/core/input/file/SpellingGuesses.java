package io.sluice.core.input.file;

import io.sluice.core.input.values.DateOrder;
import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.spi.source.Guess;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Puts into words the spellings that a file's values have shown. */
final class SpellingGuesses {
  private final MatchedFile file;
  private final List<Guess> guesses = new ArrayList<>();

  private SpellingGuesses(MatchedFile file) {
    this.file = file;
  }

  /**
   * The guesses, in the same words for files that are spelled alike.
   *
   * @param fieldsWithPoint where a text with a point was read as a number
   */
  static List<Guess> of(MatchedFile file, FileSpellings spellings, Set<Integer> fieldsWithPoint) {
    SpellingGuesses words = new SpellingGuesses(file);
    IntPredicate comma = field -> spellings.marks().get(file.key(field)) == DecimalMark.COMMA;
    IntPredicate point =
        field ->
            fieldsWithPoint.contains(field)
                || spellings.marks().get(file.key(field)) == DecimalMark.POINT;
    words.add("decimal", "numbers in %s have a decimal comma", comma);
    words.add("decimal", "numbers in %s have a decimal point", point.and(comma.negate()));
    words.add(
        "date_format",
        "dates in %s have the day first",
        field -> spellings.orders().get(file.key(field)) == DateOrder.DAY_FIRST);
    words.add(
        "date_format",
        "dates in %s have the month first",
        field -> spellings.orders().get(file.key(field)) == DateOrder.MONTH_FIRST);
    return words.guesses;
  }

  private void add(String option, String words, IntPredicate holdsForField) {
    List<String> names = file.table().names();
    List<String> columns =
        IntStream.range(0, names.size())
            .filter(holdsForField)
            .mapToObj(names::get)
            .sorted()
            .toList();
    if (!columns.isEmpty()) {
      guesses.add(new Guess(option, words.formatted(String.join(", ", columns))));
    }
  }
}
