package io.sluice.connectors.cobol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a copybook: a field, or a group of entries.
 *
 * @param usage null where it takes that of its group, as does {@code sign}
 */
record Item(
    int line,
    int level,
    String name,
    @Nullable Picture picture,
    @Nullable Usage usage,
    @Nullable Sign sign,
    @Nullable Occurs occurs,
    @Nullable String redefines,
    boolean aligned,
    boolean justified,
    List<Item> children) {
  static final String FILLER = "FILLER";

  /** Where a number in DISPLAY has its sign. */
  record Sign(boolean leading, boolean separate) {
    static final Sign USUAL = new Sign(false, false);
  }

  /**
   * How often an entry repeats.
   *
   * @param counter the field of DEPENDING ON
   */
  record Occurs(int most, @Nullable String counter) {}

  /** A group without clauses. */
  static Item group(List<Item> children) {
    return new Item(1, 0, FILLER, null, null, null, null, null, false, false, children);
  }

  Item with(List<Item> entries) {
    return new Item(
        line, level, name, picture, usage, sign, occurs, redefines, aligned, justified, entries);
  }

  /** Whether it is, or holds, the entry. */
  boolean holds(Item entry) {
    return (line == entry.line && name.equals(entry.name))
        || children.stream().anyMatch(child -> child.holds(entry));
  }
}
