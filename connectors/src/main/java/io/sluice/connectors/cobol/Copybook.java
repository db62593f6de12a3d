package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.CopybookText.Sentence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Reads a copybook into a tree of entries. */
final class Copybook {
  private static final int DEEPEST_LEVEL = 49;

  /** Other names for fields, constants and conditions. They take no room in a record. */
  private static final Set<Integer> LEVELS_WITHOUT_ROOM = Set.of(66, 77, 78, 88);

  private static final Set<String> HEADINGS =
      Set.of("FD", "SD", "DATA", "FILE", "WORKING-STORAGE", "LINKAGE");

  private Copybook() {}

  /** A group that holds the copybook's outermost entries. */
  static Item parse(String text) {
    Deque<Item> entries = new ArrayDeque<>();
    for (Sentence sentence : CopybookText.sentences(text)) {
      String first = sentence.words().get(0);
      if (first.equals("COPY")) {
        throw new CopybookException(
            sentence.line(), "COPY is not followed. Put the text of that copybook in its place.");
      }
      int level = first.matches("\\d\\d?") ? Integer.parseInt(first) : 0;
      if (level >= 1 && level <= DEEPEST_LEVEL) {
        entries.add(Clauses.read(level, sentence));
      } else if (LEVELS_WITHOUT_ROOM.contains(level)) {
        refuseSwallowedField(level, sentence);
      } else if (!HEADINGS.contains(first)) {
        throw new CopybookException(
            sentence.line(),
            "an entry starts with a level number from 01 to 49, not " + first + ".");
      }
    }
    if (entries.isEmpty()) {
      throw new CopybookException("it describes no field.");
    }
    return Item.group(below(0, entries));
  }

  private static void refuseSwallowedField(int level, Sentence sentence) {
    if (level != 77 && sentence.words().stream().anyMatch(word -> word.matches("PIC(TURE)?"))) {
      throw new CopybookException(
          sentence.line(), "the entry runs into the next. End it with a period.");
    }
  }

  private static List<Item> below(int level, Deque<Item> entries) {
    List<Item> items = new ArrayList<>();
    while (!entries.isEmpty() && entries.element().level() > level) {
      Item item = entries.remove();
      items.add(item.picture() == null ? item.with(below(item.level(), entries)) : item);
      if (item.picture() != null
          && !entries.isEmpty()
          && entries.element().level() > item.level()) {
        throw new CopybookException(
            item.line(), item.name() + " has both a PIC and entries below it. Remove one of them.");
      }
    }
    return List.copyOf(items);
  }
}
