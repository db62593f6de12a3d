package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreeCursor.Kind;
import io.sluice.core.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a field's value in the current row, or in the parent that it comes from. */
final class Slot {
  private final List<@Nullable String> further = new ArrayList<>();
  private @Nullable String value;
  private Kind kind = Kind.NULL;
  private int matches;
  private boolean everMatched;
  private boolean everHeldValue;

  void clear() {
    value = null;
    kind = Kind.NULL;
    matches = 0;
    further.clear();
  }

  void put(@Nullable String text, Kind textKind) {
    everMatched = true;
    everHeldValue |= textKind != Kind.GROUP;
    if (matches++ == 0) {
      value = text;
      kind = textKind;
    } else if (text != null) {
      further.add(text);
    }
  }

  @Nullable String value() {
    return value;
  }

  /** All the values that the path has matched, as a JSON array. */
  String values() {
    List<@Nullable String> all = new ArrayList<>(further);
    all.add(0, value);
    return Json.write(all);
  }

  Kind kind() {
    return kind;
  }

  int matches() {
    return matches;
  }

  boolean everMatched() {
    return everMatched;
  }

  /** Whether it has ever been more than an XML element around others. */
  boolean everHeldValue() {
    return everHeldValue;
  }
}
