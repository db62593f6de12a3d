package io.sluice.core.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Mends date patterns that are written as in Excel, SQL or {@code strftime}. Most of them are valid
 * in {@code java.time} too, where {@code DD} is the day of the year and {@code mm} the minute.
 */
final class DateSlips {
  private static final Pattern FOREIGN =
      Pattern.compile("'[^']*'|%[a-zA-Z]|(?i:hh24|hh12|month|mon|mi)");
  private static final Map<String, String> TRANSLATIONS =
      Map.ofEntries(
          Map.entry("%Y", "yyyy"),
          Map.entry("%y", "yy"),
          Map.entry("%m", "MM"),
          Map.entry("%b", "MMM"),
          Map.entry("%B", "MMMM"),
          Map.entry("%d", "dd"),
          Map.entry("%H", "HH"),
          Map.entry("%I", "hh"),
          Map.entry("%M", "mm"),
          Map.entry("%S", "ss"),
          Map.entry("%f", "SSSSSS"),
          Map.entry("%p", "a"),
          Map.entry("%z", "XX"),
          Map.entry("HH24", "HH"),
          Map.entry("HH12", "hh"),
          Map.entry("MONTH", "MMMM"),
          Map.entry("MON", "MMM"),
          Map.entry("MI", "mm"));

  /** Quoted text, or a run of one letter. */
  private static final Pattern PIECE = Pattern.compile("'[^']*'|([a-zA-Z])\\1*");

  private static final String HOURS = "HhKk";

  private final String pattern;
  private final List<MatchResult> fields;
  private final List<Character> letters = new ArrayList<>();

  private DateSlips(String pattern) {
    this.pattern = pattern;
    this.fields = PIECE.matcher(pattern).results().filter(it -> it.group(1) != null).toList();
    fields.forEach(field -> letters.add(field.group().charAt(0)));
  }

  /** The pattern that was almost surely meant; itself if it has no slip. */
  static String mended(String pattern) {
    StringBuilder translated = new StringBuilder(pattern);
    List<MatchResult> foreign = FOREIGN.matcher(pattern).results().toList();
    for (int i = foreign.size() - 1; i >= 0; i--) {
      String text = foreign.get(i).group();
      String key = text.startsWith("%") ? text : text.toUpperCase(Locale.ROOT);
      translated.replace(
          foreign.get(i).start(), foreign.get(i).end(), TRANSLATIONS.getOrDefault(key, text));
    }
    return new DateSlips(translated.toString()).mended();
  }

  private String mended() {
    for (int field = 0; field < fields.size(); field++) {
      if (letters.get(field) == 'M' && followsClosely(field, HOURS) && width(field) <= 2) {
        letters.set(field, 'm');
      }
    }
    StringBuilder mended = new StringBuilder(pattern);
    for (int field = 0; field < fields.size(); field++) {
      letters.set(field, meantAsMonth(field) ? 'M' : letters.get(field));
    }
    for (int field = 0; field < fields.size(); field++) {
      letters.set(field, meant(field));
      MatchResult place = fields.get(field);
      mended.replace(
          place.start(), place.end(), String.valueOf(letters.get(field)).repeat(width(field)));
    }
    return mended.toString();
  }

  private boolean meantAsMonth(int field) {
    return letters.get(field) == 'm' && !has("ML") && has("dDyYu") && !follows(field, HOURS);
  }

  private char meant(int field) {
    char letter = letters.get(field);
    return switch (letter) {
      case 'Y' -> has("w") ? letter : 'y';
      case 'D' -> has("ML") ? 'd' : letter;
      case 'S' -> follows(field, "m") ? 's' : letter;
      case 's' -> follows(field, "s") ? 'S' : letter;
      case 'A' -> has("h") && width(field) == 1 ? 'a' : letter;
      case 'h' -> has("aAB") ? letter : 'H';
      default -> letter;
    };
  }

  private int width(int field) {
    return fields.get(field).group().length();
  }

  private boolean has(String any) {
    return letters.stream().anyMatch(letter -> any.indexOf(letter) >= 0);
  }

  private boolean follows(int field, String any) {
    return field > 0 && any.indexOf(letters.get(field - 1)) >= 0;
  }

  private boolean followsClosely(int field, String any) {
    return follows(field, any)
        && pattern
            .substring(fields.get(field - 1).end(), fields.get(field).start())
            .matches("[:.]?");
  }
}
