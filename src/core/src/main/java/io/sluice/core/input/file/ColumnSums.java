package io.sluice.core.input.file;

import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.Values;
import io.sluice.spi.source.FileRecords;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sum of each field over some rows, under either decimal mark. */
final class ColumnSums {
  private static final List<DecimalMark> MARKS = List.of(DecimalMark.POINT, DecimalMark.COMMA);
  private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");
  private static final double NOISE = 1e-12;

  private final double[][] sums;
  private long rows;

  ColumnSums(int fields) {
    this.sums = new double[MARKS.size()][fields];
  }

  static boolean isNumber(FileRecords row, int field) {
    return MARKS.stream().anyMatch(mark -> plain(row, field, mark) != null);
  }

  private static @Nullable String plain(FileRecords row, int field, DecimalMark mark) {
    String text = row.value(field);
    if (text == null) {
      return null;
    }
    String bare = Values.trim(CURRENCY.matcher(text).replaceAll(""));
    return (row.isTyped(field) ? DecimalMark.POINT : mark).plain(bare);
  }

  long rows() {
    return rows;
  }

  /** Adds a row to each of the sums. */
  static void add(FileRecords row, ColumnSums... all) {
    for (int mark = 0; mark < MARKS.size(); mark++) {
      for (int field = 0; field < all[0].sums[mark].length; field++) {
        String plain = plain(row, field, MARKS.get(mark));
        double number = plain == null ? 0 : Double.parseDouble(plain);
        for (ColumnSums each : all) {
          each.sums[mark][field] += number;
        }
      }
    }
    for (ColumnSums each : all) {
      each.rows++;
    }
  }

  /** Whether the row has this field's sum. A sum of 0 proves nothing. */
  boolean isIn(FileRecords row, int field) {
    for (int mark = 0; mark < MARKS.size(); mark++) {
      String plain = plain(row, field, MARKS.get(mark));
      double sum = sums[mark][field];
      if (plain != null
          && sum != 0
          && Math.abs(Double.parseDouble(plain) - sum) <= rounding(plain) + Math.abs(sum) * NOISE) {
        return true;
      }
    }
    return false;
  }

  /** A spreadsheet adds the values as stored, and saves them as shown. */
  private double rounding(String plain) {
    int point = plain.indexOf('.');
    int decimals = point < 0 ? 0 : plain.length() - point - 1;
    return decimals == 0 ? 0 : Math.pow(10, -decimals) * Math.sqrt((double) rows) * 0.75;
  }
}
