package io.sluice.connectors.cobol;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a copybook into sentences of words, whether it is laid out for punched cards or freely. */
final class CopybookText {
  private static final int INDICATOR = 6;
  private static final int END_OF_CODE = 72;
  private static final int END_OF_CARD = 80;

  /** A line's number or a change's tag. A level number is too short to be one. */
  private static final Pattern SEQUENCE_AREA =
      Pattern.compile(
          " {6}|.{6}(?=[*/])|(?=[ \\w]{0,5}\\d)(?= *\\w{3,6} *(?<=^.{6}))[ \\w]{6}(?![^ Dd-])"
              + "|[A-Za-z][ \\w]{5}(?= +\\d\\d? +[A-Za-z])(?<!(?i:occurs))");

  private static final Pattern FOR_THE_LISTING =
      Pattern.compile("\\s*(EJECT|SKIP[123]|>>.*|\\$SET.*)\\s*\\.?\\s*", Pattern.CASE_INSENSITIVE);

  /** The words up to a period, in upper case. */
  record Sentence(int line, List<String> words) {}

  private final List<Sentence> sentences = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private final StringBuilder word = new StringBuilder();
  private int firstLine;
  private char quote;

  private CopybookText() {}

  static List<Sentence> sentences(String text) {
    CopybookText reader = new CopybookText();
    int number = 0;
    for (String line : text.replace("\ufeff", "").replace("\u001a", "").lines().toList()) {
      reader.read(line.stripTrailing(), ++number);
    }
    reader.endWord();
    reader.endSentence();
    return reader.sentences;
  }

  private void read(String line, int number) {
    Matcher area = SEQUENCE_AREA.matcher(line.length() < INDICATOR ? line + "      " : line);
    boolean card = area.lookingAt();
    String code = card ? withoutMargins(line) : line;
    if (code.isBlank()
        || code.stripLeading().startsWith("*")
        || (card && code.matches("(/|[Dd] ).*"))
        || FOR_THE_LISTING.matcher(code).matches()) {
      return;
    }
    if (card && code.startsWith("-")) {
      code = code.substring(1).stripLeading();
      code = quote != 0 && !code.isEmpty() ? code.substring(1) : code;
    } else {
      quote = 0;
      endWord();
    }
    for (int i = 0; i < code.length() && (quote != 0 || !code.startsWith("*>", i)); i++) {
      take(code.charAt(i), number);
    }
  }

  /** What stands after column 72 is a card's label, unless somebody has simply typed on. */
  private static String withoutMargins(String line) {
    if (line.length() <= END_OF_CODE) {
      return line.substring(Math.min(INDICATOR, line.length()));
    }
    String code = line.substring(INDICATOR, END_OF_CODE).stripTrailing();
    boolean typedOn = !code.endsWith(".") && (line.endsWith(".") || line.length() > END_OF_CARD);
    return typedOn ? line.substring(INDICATOR) : code;
  }

  private void take(char c, int line) {
    if (quote == 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c))) {
      endWord();
      return;
    }
    if (words.isEmpty() && word.isEmpty()) {
      firstLine = line;
    }
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    }
    word.append(c);
  }

  private void endWord() {
    String text = word.toString().toUpperCase(Locale.ROOT);
    word.setLength(0);
    boolean period = text.endsWith(".");
    if (period || text.endsWith(",") || text.endsWith(";")) {
      text = text.substring(0, text.length() - 1);
    }
    if (!text.isEmpty()) {
      words.add(text);
    }
    if (period) {
      endSentence();
    }
  }

  private void endSentence() {
    if (!words.isEmpty()) {
      sentences.add(new Sentence(firstLine, List.copyOf(words)));
      words.clear();
    }
  }
}
