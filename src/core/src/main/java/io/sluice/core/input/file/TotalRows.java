package io.sluice.core.input.file;

import io.sluice.core.input.values.Values;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows that total those above them. A label alone proves nothing, since Total is also a
 * company and a category, so the numbers must agree. They are added up by a second reader, which
 * moves only when a row looks like a total: other files pay nothing.
 */
final class TotalRows implements Closeable {
  /** With fewer rows, a sum comes about by chance too often: 1, 2, 3. */
  private static final int ROWS_THAT_PROVE_A_SUM = 3;

  private final FileTable table;
  private final int[] fields;
  private final boolean[] everBlank;
  private final ColumnSums overall;
  private ColumnSums sinceLastTotal;
  private boolean anyRow;
  private boolean firstFieldHadGap;

  /** It stands on the first row that is not in the sums, while there is one. */
  private @Nullable FileRecords follower;

  private boolean followerHasRow;

  /** What a row holds beside its label. */
  private record Shape(List<Integer> numbers, long texts) {}

  TotalRows(FileTable table) {
    List<String> names = table.names();
    this.table = table;
    this.fields = IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).toArray();
    this.everBlank = new boolean[names.size()];
    this.overall = new ColumnSums(names.size());
    this.sinceLastTotal = new ColumnSums(names.size());
  }

  /** To be asked of each row in turn. */
  boolean is(FileRecords row) throws IOException {
    int first = 0;
    while (first < fields.length && isBlank(row, fields[first])) {
      first++;
    }
    boolean firstGap = first > 0 && !firstFieldHadGap;
    boolean follows = anyRow;
    anyRow = true;
    boolean total = follows && first < fields.length && is(row, fields[first], firstGap);
    firstFieldHadGap |= first > 0 && !total;
    return total;
  }

  private boolean is(FileRecords row, int firstFilled, boolean firstGap) throws IOException {
    String label = text(row, firstFilled);
    boolean byFormula = row.sumsRowsAbove();
    boolean labelled = TotalLabels.isIn(label);
    if (!byFormula && !labelled && !firstGap) {
      return false;
    }
    Shape shape = shape(row, labelled ? firstFilled : -1);
    boolean plainLabel = labelled && TotalLabels.isAlone(label);
    if (!byFormula && (shape.numbers().isEmpty() || (shape.texts() > 0 && !plainLabel))) {
      return false;
    }
    boolean last = followTo(row.line());
    boolean total =
        byFormula
            || (labelled
                ? addsUp(row, shape, sinceLastTotal)
                    || addsUp(row, shape, overall)
                    || (plainLabel && last && shape.texts() == 0 && hasGap(row))
                : last && overall.rows() >= ROWS_THAT_PROVE_A_SUM && hasOnlySums(row, shape));
    if (total) {
      sinceLastTotal = new ColumnSums(everBlank.length);
    } else {
      add(row);
    }
    return total;
  }

  private boolean addsUp(FileRecords row, Shape shape, ColumnSums sums) {
    long matches = shape.numbers().stream().filter(field -> sums.isIn(row, field)).count();
    if (matches == 0) {
      return false;
    }
    boolean many = sums.rows() >= ROWS_THAT_PROVE_A_SUM;
    if (matches == shape.numbers().size() && (many || shape.texts() == 0)) {
      return true;
    }
    // The other numbers may be averages or shares.
    return shape.texts() == 0 ? many || hasGap(row) : many && hasGap(row);
  }

  private boolean hasOnlySums(FileRecords row, Shape shape) {
    return shape.numbers().stream().allMatch(field -> overall.isIn(row, field));
  }

  /** Whether the row lacks a value that all rows above have. */
  private boolean hasGap(FileRecords row) {
    return IntStream.of(fields).anyMatch(field -> !everBlank[field] && isBlank(row, field));
  }

  private Shape shape(FileRecords row, int labelField) {
    List<Integer> filled =
        IntStream.of(fields).filter(i -> i != labelField && !isBlank(row, i)).boxed().toList();
    List<Integer> numbers = filled.stream().filter(i -> ColumnSums.isNumber(row, i)).toList();
    return new Shape(numbers, filled.size() - numbers.size());
  }

  /**
   * Adds up the rows above a line, passes over the row on it, and says whether that is the last.
   */
  private boolean followTo(long line) throws IOException {
    if (follower == null) {
      follower = table.opener().open();
      followerHasRow = follower.next();
    }
    while (followerHasRow && follower.line() <= line) {
      if (follower.line() < line) {
        add(follower);
      }
      followerHasRow = follower.next();
    }
    return !followerHasRow;
  }

  private void add(FileRecords row) {
    ColumnSums.add(row, overall, sinceLastTotal);
    for (int field : fields) {
      everBlank[field] |= row.malformed() == null && isBlank(row, field);
    }
  }

  private static boolean isBlank(FileRecords row, int field) {
    return text(row, field).isEmpty();
  }

  private static String text(FileRecords row, int field) {
    String text = row.value(field);
    return text == null ? "" : Values.trim(text);
  }

  @Override
  public void close() throws IOException {
    if (follower != null) {
      follower.close();
    }
  }
}
