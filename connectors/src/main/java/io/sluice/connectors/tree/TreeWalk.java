package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreeCursor.Kind;
import io.sluice.connectors.tree.TreeQuery.Field;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a document, which stops at the end of each element that the spine leads to. On the
 * way it fills the slots of the fields, of that element and of those around it.
 */
final class TreeWalk implements Closeable {
  private final SourceFile file;
  private final Syntax syntax;
  private final TreeCursor cursor;
  private final ValueReader values;
  private final Observer observer;
  private final boolean keepsValues;
  private final List<String> spine;
  private final List<Branch> branches = new ArrayList<>();
  private final List<List<Slot>> slotsByLevel = new ArrayList<>();

  /** By level, how many arrays are open on the way to its elements. */
  private final int[] arrays;

  /** How many of the spine's elements are open. */
  private int depth;

  private long line;
  private Kind kind = Kind.NULL;
  private @Nullable String breach;
  private @Nullable String strayValue;

  /** Hears what the walk meets. */
  interface Observer {
    Observer NONE = new Observer() {};

    /** An element of the spine begins; the cursor stands in it. */
    default void entered(int level) throws IOException {}

    /** The spine's name is there, with an array or null for its value. */
    default void reached(int level) {}

    /** Something else stands beside the spine's elements of this level. */
    default void passed(int level, String name, boolean filledSlots) {}

    /** The row has a child, in which the cursor stands. */
    default void inRow() {}
  }

  /** Takes over the cursor, and closes it. */
  TreeWalk(
      Document document,
      TreeCursor cursor,
      List<String> spine,
      Observer observer,
      boolean keepsValues) {
    this.file = document.file();
    this.syntax = document.syntax();
    this.cursor = cursor;
    this.values = new ValueReader(file, cursor, keepsValues);
    this.observer = observer;
    this.keepsValues = keepsValues;
    this.spine = spine;
    this.arrays = new int[spine.size()];
    for (int level = 0; level < spine.size(); level++) {
      branches.add(new Branch());
      slotsByLevel.add(new ArrayList<>());
    }
  }

  /** Returns the slot that will hold the field. */
  Slot watch(Field field) {
    Slot slot = new Slot();
    branches.get(field.level()).add(syntax, field.steps(), slot);
    slotsByLevel.get(field.level()).add(slot);
    return slot;
  }

  /**
   * Moves to the end of the next element.
   *
   * @param isRow whether it is a row; in a parent, an array within an array is looked into
   */
  boolean next(boolean isRow) throws IOException {
    while (true) {
      refuseBreach();
      if (!cursor.nextChild()) {
        if (arrays[depth] > 0) {
          arrays[depth]--;
        } else if (depth-- == 0) {
          refuseBreach();
          return false;
        }
      } else if (arrays[depth] == 0 && !cursor.name().equals(spine.get(depth))) {
        passOver();
      } else if (follow(isRow)) {
        return true;
      }
    }
  }

  private void passOver() throws IOException {
    String name = cursor.name();
    long filled = values.filled();
    if (depth == 0) {
      cursor.skip();
    } else {
      values.readChild(branches.get(depth - 1), false);
    }
    observer.passed(depth, name, values.filled() > filled);
  }

  /** Returns whether the child was the last of the spine, and has been read. */
  private boolean follow(boolean isRow) throws IOException {
    boolean last = depth == spine.size() - 1;
    boolean isItem = arrays[depth] > 0;
    if (cursor.kind() == Kind.ARRAY && !(last && isRow && isItem)) {
      observer.reached(depth);
      arrays[depth]++;
      return false;
    }
    if (cursor.kind() == Kind.NULL && !isItem) {
      observer.reached(depth);
      cursor.skip();
      return false;
    }
    slotsByLevel.get(depth).forEach(Slot::clear);
    values.startElement();
    observer.entered(depth);
    values.enter(branches.get(depth));
    if (last) {
      readWhole(branches.get(depth));
    } else {
      depth++;
    }
    return last;
  }

  private void readWhole(Branch branch) throws IOException {
    line = cursor.line();
    kind = cursor.kind();
    boolean stray = syntax == Syntax.JSON && kind != Kind.OBJECT;
    boolean notes = keepsValues && (stray || !branch.slots().isEmpty());
    int mark = notes ? cursor.note() : 0;
    while (cursor.nextChild()) {
      observer.inRow();
      values.readChild(branch, false);
    }
    kind = cursor.kind();
    String value = notes ? cursor.noted(mark) : null;
    values.fill(branch, value, kind);
    strayValue = stray ? String.valueOf(value) : null;
    breach = cursor.takeBreach();
  }

  /** Outside the rows, nobody can say which of them a breach spoils. */
  private void refuseBreach() {
    String outside = cursor.takeBreach();
    if (outside != null) {
      throw file.fault(cursor.line(), outside);
    }
  }

  /** The line on which the element starts. */
  long line() {
    return line;
  }

  Kind kind() {
    return kind;
  }

  /** The element, if it is JSON and no object. */
  @Nullable String strayValue() {
    return strayValue;
  }

  /** How the element breaks the schema. */
  @Nullable String breach() {
    return breach;
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
