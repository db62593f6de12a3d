package io.sluice.core.source;

import java.util.regex.Pattern;

/** The words that spreadsheets and reports put before a total. */
final class TotalLabels {
  private static final String WORD =
      "(grand |sub-?|sub |sous-)?total(s|e|es| général| general)?|totaal|sum|summ?a"
          + "|(gesamt|zwischen|end)?summe|(ins)?gesamt|(gesamt)?ergebnis|итого|合计|合計";
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
  private static final Pattern ALONE = Pattern.compile("(%s) ?:?".formatted(WORD), FLAGS);
  private static final Pattern AT_AN_END =
      Pattern.compile("(%1$s)( ?:.*| .*)?|.* (%1$s):?".formatted(WORD), FLAGS);
  private static final Pattern IN_A_LITERAL =
      Pattern.compile("'([^']*\\P{L})?(%s)(\\P{L}[^']*)?'".formatted(WORD), FLAGS);

  /** How each {@link #WORD} begins. */
  private static final String[] STEMS = {
    "tota", "gran", "sub", "sous", "sum", "gesa", "zwis", "ends", "insg", "erge", "итог", "合"
  };

  private static final int LONGEST = 80;

  private TotalLabels() {}

  /** Whether a trimmed text is such a word and no more. */
  static boolean isAlone(String text) {
    return ALONE.matcher(text).matches();
  }

  /** Whether a trimmed text starts or ends with such a word. This is asked of every row. */
  static boolean isIn(String text) {
    return text.length() <= LONGEST
        && (hasStem(text, 0) || hasStem(text, text.lastIndexOf(' ') + 1))
        && AT_AN_END.matcher(text).matches();
  }

  static boolean isQuotedIn(String sql) {
    return IN_A_LITERAL.matcher(sql).find();
  }

  private static boolean hasStem(String text, int start) {
    if (start == text.length() || text.charAt(start) < 'A') {
      return false;
    }
    char first = Character.toLowerCase(text.charAt(start));
    for (String stem : STEMS) {
      if (stem.charAt(0) == first && text.regionMatches(true, start, stem, 0, stem.length())) {
        return true;
      }
    }
    return false;
  }
}
