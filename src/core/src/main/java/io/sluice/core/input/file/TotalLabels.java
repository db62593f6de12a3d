package io.sluice.core.input.file;

import java.util.BitSet;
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

  /** The first letters of each {@link #WORD}, as a table in which a look costs next to nothing. */
  private static final BitSet STEMS = new BitSet();

  static {
    for (String stem : "tot gra sub sou sum ges zwi end ins erg ито 合计 合計".split(" ", -1)) {
      STEMS.set(stem(stem, 0));
    }
  }

  private static final int LONGEST = 80;

  private TotalLabels() {}

  /** Whether a trimmed text is such a word and no more. */
  static boolean isAlone(String text) {
    return ALONE.matcher(text).matches();
  }

  /** Whether a trimmed text starts or ends with such a word. This is asked of every row. */
  static boolean isIn(String text) {
    return text.length() <= LONGEST
        && (STEMS.get(stem(text, 0)) || STEMS.get(stem(text, text.lastIndexOf(' ') + 1)))
        && AT_AN_END.matcher(text).matches();
  }

  static boolean isQuotedIn(String sql) {
    return IN_A_LITERAL.matcher(sql).find();
  }

  /** A hash of three letters, by the five bits in which upper and lower case agree. */
  private static int stem(String text, int start) {
    int hash = 0;
    for (int i = start; i < start + 3; i++) {
      hash = hash << 5 | (i < text.length() && text.charAt(i) >= 'A' ? text.charAt(i) & 31 : 0);
    }
    return hash;
  }
}
