package io.sluice.connectors.cobol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of a record. */
sealed interface Part {
  /** Its bytes, with every table at its fullest. */
  int size();

  /** Bytes that are not read. */
  record Filler(int size) implements Part {}

  /**
   * A value.
   *
   * @param name as the copybook has it
   */
  record Field(
      String name,
      int column,
      int size,
      Picture picture,
      Usage usage,
      Item.Sign sign,
      boolean justified)
      implements Part {
    boolean isNumber() {
      return picture.kind() == Picture.Kind.NUMBER || picture.kind() == Picture.Kind.EDITED;
    }
  }

  /** Parts, one after the other. */
  record Group(List<Part> parts, int size) implements Part {}

  /** Several views of the same bytes, by REDEFINES. */
  record Overlay(List<Part> views, int size) implements Part {}

  /**
   * An OCCURS.
   *
   * @param entries one for each occurrence; they share their columns where the table gives rows
   * @param numberColumn where the table gives rows, the column that counts them; else -1
   */
  record Table(String name, List<Part> entries, @Nullable Field counter, int numberColumn)
      implements Part {
    @Override
    public int size() {
      return entries.size() * entries.get(0).size();
    }

    boolean givesRows() {
      return numberColumn >= 0;
    }
  }
}
