package io.sluice.core.input.values;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The names of months and weekdays in English, German and French, in full and in short. */
final class MonthNames {
  private static final Map<String, Integer> MONTHS = new HashMap<>(Map.of("sept", 9, "mrz", 3));
  private static final Set<String> WEEKDAYS = new HashSet<>();

  static {
    for (Locale language : List.of(Locale.ENGLISH, Locale.GERMAN, Locale.FRENCH)) {
      for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT, TextStyle.SHORT_STANDALONE)) {
        for (Month month : Month.values()) {
          MONTHS.put(key(month.getDisplayName(style, language)), month.getValue());
        }
        for (DayOfWeek day : DayOfWeek.values()) {
          WEEKDAYS.add(key(day.getDisplayName(style, language)));
        }
      }
    }
  }

  private MonthNames() {}

  /** The month's number, or 0 if the word names none. */
  static int month(String word) {
    return MONTHS.getOrDefault(key(word), 0);
  }

  static boolean isWeekday(String word) {
    return WEEKDAYS.contains(key(word)) && month(word) == 0;
  }

  private static String key(String word) {
    return word.replace(".", "").toLowerCase(Locale.ROOT);
  }
}
