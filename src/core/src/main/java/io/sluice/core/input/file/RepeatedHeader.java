package io.sluice.core.input.file;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Values;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Tells the header where it comes again, as it does in files that were joined end to end. */
final class RepeatedHeader {
  private final SourceFile file;
  private final List<String> names;
  private final int[] named;

  /** A bit for the length of each name, which spares most rows all comparing. */
  private final long lengths;

  RepeatedHeader(SourceFile file, List<String> names) {
    this.file = file;
    this.names = names;
    this.named =
        IntStream.range(0, names.size())
            .filter(
                field ->
                    !names.get(field).isEmpty() && !names.get(field).equals(Header.standIn(field)))
            .toArray();
    this.lengths = names.stream().mapToLong(name -> 1L << name.length()).reduce(0, (a, b) -> a | b);
  }

  /** Whether the row is the header. The same names in another order are a fault of the file. */
  boolean is(FileRecords row) {
    if (named.length == 0 || !isName(cell(row, named[0]))) {
      return false;
    }
    List<String> others = new ArrayList<>();
    List<String> displaced = new ArrayList<>();
    for (int field = 0, next = 0; field < names.size(); field++) {
      String cell = cell(row, field);
      boolean hasName = next < named.length && named[next] == field;
      next += hasName ? 1 : 0;
      if (!isSame(cell, names.get(field)) && (hasName || !cell.isEmpty())) {
        others.add(InputNames.normal(cell));
        displaced.add(InputNames.normal(names.get(field)));
      }
    }
    if (others.size() > 1 && others.containsAll(displaced)) {
      throw file.fault(
          row.line(),
          "the header comes again with its columns in another order. Keep the parts in files of"
              + " their own, and read them with a glob. If the file has no header, set `header: false`.");
    }
    return others.isEmpty();
  }

  private boolean isName(String cell) {
    if ((lengths & 1L << cell.length()) != 0) {
      for (String name : names) {
        if (isSame(cell, name)) {
          return !cell.isEmpty();
        }
      }
    }
    return false;
  }

  /** One cell is too little to go on, unless it is the very same. */
  private boolean isSame(String cell, String name) {
    return named.length == 1 ? cell.equals(name) : cell.equalsIgnoreCase(name);
  }

  private static String cell(FileRecords row, int field) {
    String text = Objects.requireNonNullElse(row.value(field), "");
    // After the byte-order mark of a file that was appended, quotes are read as text.
    boolean quoted = text.length() > 2 && text.startsWith("\ufeff\"") && text.endsWith("\"");
    return Values.trim(quoted ? text.substring(2, text.length() - 1) : text);
  }
}
