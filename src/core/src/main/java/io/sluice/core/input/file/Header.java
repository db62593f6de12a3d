package io.sluice.core.input.file;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells the header from the title rows above it, in files that are a grid of cells. */
public final class Header {
  /** How many rows that are not blank a format should offer. */
  public static final int SAMPLE_ROWS = 100;

  private static final int LONGEST_NAME = 1_000;

  private static final Pattern DELIMITER = Pattern.compile("[,;|\\t]");

  private Header() {}

  /**
   * A row near the top of a file that is not blank.
   *
   * @param cells an empty cell is the empty string
   * @param afterBlank whether a blank row comes just before it
   */
  public record Row(long line, List<String> cells, boolean afterBlank) {
    public Row {
      cells = List.copyOf(cells);
    }

    /** How many cells hold something. */
    public int filled() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** How many cells there are up to the last that holds something. */
    public int span() {
      int span = cells.size();
      while (span > 0 && cells.get(span - 1).isBlank()) {
        span--;
      }
      return span;
    }

    /**
     * How many of the names, given in their {@linkplain InputNames#bare bare} form, the row has.
     */
    public int matches(Set<String> names) {
      return (int)
          cells.stream()
              .filter(cell -> !cell.isEmpty() && cell.length() <= LONGEST_NAME)
              .map(cell -> formOf(Values.trim(cell)))
              .filter(names::contains)
              .distinct()
              .count();
    }

    /** A line that is split at the wrong delimiter must not pass for one name. */
    private static String formOf(String cell) {
      return DELIMITER.matcher(cell).find() ? InputNames.normal(cell) : InputNames.bare(cell);
    }

    private boolean startsWithWord() {
      return cells.stream()
          .filter(cell -> !cell.isBlank())
          .limit(1)
          .anyMatch(cell -> cell.chars().anyMatch(Character::isLetter));
    }
  }

  /**
   * The position of the header among the rows, of which there must be one at least. Rows are passed
   * over only for a reason, since a data row taken for a title would be lost in silence.
   */
  public static int find(List<Row> rows, Set<String> expectedNames) {
    Row top = rows.get(0);
    if (top.filled() > 2 && top.matches(expectedNames) * 2 > top.filled()) {
      return 0;
    }
    int header = byShape(rows);
    int mostMatches = rows.get(header).matches(expectedNames);
    int widestAbove = 0;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      int matches = row.matches(expectedNames);
      // One match may be a value that happens to equal a name, so the shape must agree.
      boolean belowTitles = widestAbove <= 1 || widestAbove < row.filled();
      if (matches > mostMatches && (belowTitles || (matches > 1 && mostMatches < 2))) {
        header = i;
        mostMatches = matches;
      }
      widestAbove = Math.max(widestAbove, row.filled());
    }
    return header;
  }

  /** Titles have one cell, or are narrower than the table and set off from it by a blank row. */
  private static int byShape(List<Row> rows) {
    int widestAbove = 0;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      boolean standsOut =
          row.filled() > widestAbove
              && (widestAbove == 1 || (widestAbove == 2 && row.afterBlank()));
      if (standsOut && row.startsWithWord() && headsWiderTable(rows, i, widestAbove)) {
        // Two cells below a title may still be a note, such as "Exported by, Kim".
        return row.filled() == 2 ? i + byShape(rows.subList(i, rows.size())) : i;
      }
      widestAbove = Math.max(widestAbove, row.filled());
    }
    return 0;
  }

  /** Whether most rows below this one are wider than those above it. */
  private static boolean headsWiderTable(List<Row> rows, int header, int widestAbove) {
    List<Row> below = rows.subList(header + 1, rows.size());
    long wider = below.stream().filter(row -> row.filled() > widestAbove).count();
    return wider > 0 && wider * 2 >= below.size();
  }

  /** The header's names. A field without one is {@code column_N} if it has values, else empty. */
  public static List<String> names(List<String> header, List<Row> below) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < header.size(); i++) {
      int field = i;
      String name = Values.trim(header.get(field));
      boolean unnamed =
          name.isEmpty()
              && below.stream()
                  .anyMatch(row -> field < row.cells().size() && !row.cells().get(field).isBlank());
      names.add(unnamed ? standIn(field) : name);
    }
    return names;
  }

  /** The names of a file without a header: those that are given, or else one for each field. */
  public static List<String> namesWithout(List<String> given, int fields) {
    return given.isEmpty() ? IntStream.range(0, fields).mapToObj(Header::standIn).toList() : given;
  }

  /** What a field without a name is called. */
  public static String standIn(int field) {
    return "column_" + (field + 1);
  }
}
