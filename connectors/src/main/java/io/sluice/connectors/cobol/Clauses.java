package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.CopybookText.Sentence;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the sentence of one entry. */
final class Clauses {
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "IS ARE USAGE SIGN CHARACTER TIMES LEFT RIGHT BLANK WHEN ZERO ZEROS ZEROES GLOBAL EXTERNAL"
              .split(" "));
  private static final Set<String> OPENERS =
      Set.of(
          ("PIC PICTURE REDEFINES OCCURS DEPENDING VALUE VALUES USAGE SIGN LEADING TRAILING SYNC"
                  + " SYNCHRONIZED JUST JUSTIFIED BLANK INDEXED ASCENDING DESCENDING")
              .split(" "));

  private final int line;
  private final Deque<String> words;
  private @Nullable Picture picture;
  private @Nullable Usage usage;
  private Item.@Nullable Sign sign;
  private int occurs;
  private @Nullable String counter;
  private @Nullable String redefines;
  private boolean aligned;
  private boolean justified;

  private Clauses(Sentence sentence) {
    this.line = sentence.line();
    this.words = new ArrayDeque<>(sentence.words().subList(1, sentence.words().size()));
  }

  static Item read(int level, Sentence sentence) {
    Clauses entry = new Clauses(sentence);
    String name = entry.atClause() ? Item.FILLER : entry.words.remove();
    while (!entry.words.isEmpty()) {
      entry.readClause(entry.words.remove());
    }
    if (entry.counter != null && entry.occurs == 0) {
      throw new CopybookException(entry.line, "DEPENDING ON needs OCCURS.");
    }
    return new Item(
        entry.line,
        level,
        name,
        entry.picture,
        entry.usage,
        entry.sign,
        entry.occurs == 0 ? null : new Item.Occurs(entry.occurs, entry.counter),
        entry.redefines,
        entry.aligned,
        entry.justified,
        List.of());
  }

  private void readClause(String word) {
    switch (word) {
      case "PIC", "PICTURE" -> readPicture();
      case "REDEFINES" -> redefines = after(word, "");
      case "OCCURS" -> readOccurs();
      case "DEPENDING" -> readCounter();
      case "LEADING", "TRAILING" -> sign = new Item.Sign(word.equals("LEADING"), take("SEPARATE"));
      case "SYNC", "SYNCHRONIZED" -> aligned = true;
      case "JUST", "JUSTIFIED" -> justified = true;
      case "VALUE", "VALUES" -> passOverValue();
      case "INDEXED", "ASCENDING", "DESCENDING" -> passOverNames();
      default -> {
        Usage named = Usage.named(word);
        if (named != null) {
          usage = named;
        } else if (!WITHOUT_EFFECT.contains(word)) {
          throw unexpected(word);
        }
      }
    }
  }

  private void readPicture() {
    if (picture != null) {
      throw unexpected("PIC");
    }
    StringBuilder written = new StringBuilder(after("PIC", "IS"));
    while (!words.isEmpty() && words.element().startsWith("(")) {
      written.append(words.remove());
    }
    picture = Picture.of(written.toString(), line);
  }

  private void readOccurs() {
    String most = after("OCCURS", "");
    if (take("TO")) {
      most = after("TO", "");
    }
    if (!most.matches("0*[1-9]\\d{0,6}")) {
      throw new CopybookException(line, "OCCURS needs a number from 1, not " + most + ".");
    }
    occurs = Integer.parseInt(most);
  }

  private void readCounter() {
    counter = after("DEPENDING", "ON");
    while (take("OF") || take("IN")) {
      counter += " " + after("OF", "");
    }
  }

  private void passOverValue() {
    if (after("VALUE", "IS").equals("ALL")) {
      words.poll();
    }
  }

  private void passOverNames() {
    while (!atClause() && !words.element().matches("\\d+")) {
      words.remove();
    }
  }

  private boolean atClause() {
    String word = words.peek();
    return word == null || OPENERS.contains(word) || Usage.named(word) != null;
  }

  private boolean take(String word) {
    return word.equals(words.peek()) && words.poll() != null;
  }

  private String after(String clause, String optionalWord) {
    take(optionalWord);
    if (words.isEmpty()) {
      throw new CopybookException(line, "the entry ends after " + clause + ".");
    }
    return words.remove();
  }

  private CopybookException unexpected(String word) {
    return new CopybookException(
        line,
        word.matches("\\d\\d?|PIC")
            ? "the entry runs into the next. End it with a period."
            : word + " is no clause that Sluice knows.");
  }
}
