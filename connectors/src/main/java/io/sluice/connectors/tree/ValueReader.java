package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreeCursor.Kind;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills the slots that paths lead to within an element, and passes over the rest of it. */
final class ValueReader {
  private final SourceFile file;
  private final TreeCursor cursor;
  private final boolean keepsValues;

  /** For each open element, the branches that it matches. */
  private final List<Branch> open = new ArrayList<>();

  private long filled;
  private long characters;

  /**
   * Reads nothing yet.
   *
   * @param keepsValues false where it only matters which slots are filled
   */
  ValueReader(SourceFile file, TreeCursor cursor, boolean keepsValues) {
    this.file = file;
    this.cursor = cursor;
    this.keepsValues = keepsValues;
  }

  /** How many values it has put into slots so far. */
  long filled() {
    return filled;
  }

  /** Starts to measure a new row or parent. */
  void startElement() {
    characters = 0;
  }

  /** Reads the attributes of the element just entered, and stays in it. */
  void enter(Branch branch) {
    branch.enter();
    for (int i = 0; branch.hasAttributes() && i < cursor.attributes(); i++) {
      String name = cursor.attributeName(i);
      Branch wanted = name == null ? null : branch.attribute(name);
      if (wanted != null) {
        String value = keepsValues ? cursor.attributeValue(i) : "";
        fill(wanted, value.isEmpty() ? null : value, Kind.TEXT);
      }
    }
  }

  /** Reads the child just entered to its end. */
  void readChild(Branch parent, boolean isItem) throws IOException {
    open.add(parent);
    readChild(0, 1, isItem);
    open.clear();
  }

  private void readChild(int from, int to, boolean isItem) throws IOException {
    String name = cursor.name();
    for (int i = from; i < to; i++) {
      List<Branch> named = open.get(i).children(name);
      for (int j = 0; j < named.size(); j++) {
        if (named.get(j).admits(cursor)) {
          open.add(named.get(j));
        }
      }
      if (isItem && open.get(i).hasChildren()) {
        open.add(open.get(i).forItems());
      }
    }
    read(to, open.size());
    while (open.size() > to) {
      open.remove(open.size() - 1);
    }
  }

  private void read(int from, int to) throws IOException {
    boolean wantsValue = false;
    boolean wantsChildren = false;
    for (int i = from; i < to; i++) {
      enter(open.get(i));
      wantsValue |= !open.get(i).slots().isEmpty();
      wantsChildren |= open.get(i).hasChildren();
    }
    boolean notes = wantsValue && keepsValues;
    int mark = notes ? cursor.note() : 0;
    if (wantsChildren) {
      boolean isArray = cursor.kind() == Kind.ARRAY;
      while (cursor.nextChild()) {
        readChild(from, to, isArray);
      }
    } else {
      cursor.skip();
    }
    String value = notes ? cursor.noted(mark) : null;
    for (int i = from; wantsValue && i < to; i++) {
      fill(open.get(i), value, cursor.kind());
    }
  }

  void fill(Branch branch, @Nullable String value, Kind kind) {
    for (int i = 0; i < branch.slots().size(); i++) {
      Slot slot = branch.slots().get(i);
      // Each further value of a slot takes room of its own.
      characters += value == null ? 0 : value.length() + (slot.matches() > 0 ? 16 : 0);
      slot.put(value, kind);
      filled++;
    }
    if (characters > FileLimits.ROW_CHARACTERS) {
      throw TreeFaults.tooLong(file, cursor.line());
    }
  }
}
