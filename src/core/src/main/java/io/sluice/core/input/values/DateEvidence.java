package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import io.sluice.core.input.values.WrittenDate.Form;
import io.sluice.spi.source.SourceFile;

/** What the values of one column say about the order of day and month. */
public final class DateEvidence {
  private static final String REMEDY =
      " Set `date_format` on the source, such as dd/MM/yyyy or MM/dd/yyyy.";

  private final SourceFile file;
  private final String column;

  private final Witnesses forDayFirst = new Witnesses();
  private final Witnesses forMonthFirst = new Witnesses();
  private final Witnesses ambiguous = new Witnesses();
  private final Witnesses shortYears = new Witnesses();
  private long dates;
  private boolean allDotted = true;

  public DateEvidence(SourceFile file, String column) {
    this.file = file;
    this.column = column;
  }

  /** Whether a trimmed value is a reason to look at its whole column. */
  public static boolean raisesDoubt(String text) {
    WrittenDate written = DateScanner.date(text);
    return written != null && written.form() != Form.EVIDENT;
  }

  public void add(String text, long line) {
    WrittenDate written = DateScanner.date(text);
    if (written == null) {
      return;
    }
    if (written.form() == Form.SHORT_YEAR) {
      shortYears.add(text, line);
      return;
    }
    boolean dayFirst = Moment.isDate(written.year(), written.second(), written.first());
    boolean monthFirst = Moment.isDate(written.year(), written.first(), written.second());
    if (!dayFirst && !monthFirst) {
      return;
    }
    dates++;
    if (written.form() == Form.EVIDENT) {
      return;
    }
    allDotted &= written.form() == Form.DOTTED;
    if (dayFirst != monthFirst) {
      (dayFirst ? forDayFirst : forMonthFirst).add(text, line);
    } else if (written.first() != written.second()) {
      ambiguous.add(text, line);
    }
  }

  public DateOrder settle() {
    if (shortYears.count() > dates) {
      throw file.fault(
          shortYears.line(),
          "%s in column %s has a year of two digits. Set `date_format` on the source, such as"
                  .formatted(shortYears.example(), column)
              + " dd.MM.yy or M/d/yy, which read them as 1950 to 2049.");
    }
    boolean monthFirst = forMonthFirst.prevailOver(forDayFirst, ambiguous.count());
    Witnesses majority = monthFirst ? forMonthFirst : forDayFirst;
    if (monthFirst || forDayFirst.prevailOver(forMonthFirst, ambiguous.count())) {
      if (!majority.areTooFewAmong(dates, ambiguous.count())) {
        return monthFirst ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
      }
    } else if (forDayFirst.any()) {
      throw contradiction();
    }
    // No country writes the month first with dots.
    if (ambiguous.any() && allDotted && !monthFirst) {
      return DateOrder.DAY_FIRST;
    }
    if (ambiguous.areStrayAmong(dates)) {
      return DateOrder.UNSETTLED;
    }
    String evidence =
        majority.any()
            ? "under 2%% of its dates, such as %s on line %s, show"
                .formatted(majority.example(), majority.line())
            : "no other value settles";
    throw file.fault(
        ambiguous.line(),
        "%s in column %s may have the day or the month first, and %s which.%s"
            .formatted(ambiguous.example(), column, evidence, REMEDY));
  }

  private SluiceException contradiction() {
    return file.fault(
        forMonthFirst.line(),
        "%s in column %s has the month first, but %s on line %s has the day first.%s"
            .formatted(
                forMonthFirst.example(),
                column,
                forDayFirst.example(),
                forDayFirst.line(),
                REMEDY));
  }
}
