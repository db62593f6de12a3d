package io.sluice.core.input.file;

import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.Values;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a row of units, which some reports have below their header. */
public final class Units {
  private static final Pattern UNIT =
      Pattern.compile(
          "[(\\[]?(in )?(\\p{Sc}|%|‰|°[CF]?|[kKmMT]?(EUR|USD|GBP|CHF|JPY|CNY)|pcs\\.?|Stk\\.?|units"
              + "|[kcmµ]?m[23²³]?|[kmµ]?g|t|m?[lL]|m?s|min|h|days|[kMG]?Wh?|[hk]?Pa|bar|Hz|ppm"
              + "|lbs?|oz|ft|mph)(/\\p{L}{1,3}[23²³]?)?[)\\]]?");
  private static final Pattern NO_UNIT = Pattern.compile("[(\\[]?[-–]?[)\\]]?");

  private Units() {}

  /** Whether the first row has nothing but units, each above a number of the second. */
  public static boolean lead(List<Header.Row> belowHeader) {
    if (belowHeader.size() < 2) {
      return false;
    }
    List<String> cells = belowHeader.get(0).cells();
    List<String> next = belowHeader.get(1).cells();
    boolean any = false;
    for (int field = 0; field < cells.size(); field++) {
      String cell = Values.trim(cells.get(field));
      if (!NO_UNIT.matcher(cell).matches()) {
        if (!UNIT.matcher(cell).matches() || field >= next.size() || !isNumber(next.get(field))) {
          return false;
        }
        any = true;
      }
    }
    // In a file of one column, a letter above a number may well be a value.
    return any && cells.size() > 1;
  }

  private static boolean isNumber(String cell) {
    String text = Values.trim(cell);
    return DecimalMark.POINT.plain(text) != null || DecimalMark.COMMA.plain(text) != null;
  }
}
