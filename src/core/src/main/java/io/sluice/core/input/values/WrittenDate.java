package io.sluice.core.input.values;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A date as it was written, before the column's spelling gives it a meaning.
 *
 * @param first the month, where the form is evident
 * @param second the day, where the form is evident
 */
record WrittenDate(
    Form form,
    int year,
    int first,
    int second,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset) {

  enum Form {
    /** The year comes first, or the month is a word. */
    EVIDENT,
    /** {@code 03/04/2024} or {@code 03-04-2024}. */
    YEAR_LAST,
    /** {@code 03.04.2024}. */
    DOTTED,
    /** {@code 03/04/24}, which says neither its century nor which part is the year. */
    SHORT_YEAR
  }

  @Nullable Moment read(DateOrder order) {
    boolean needsOrder = form != Form.EVIDENT && first != second;
    if (form == Form.SHORT_YEAR || (needsOrder && order == DateOrder.UNSETTLED)) {
      return null;
    }
    boolean dayFirst = needsOrder && order == DateOrder.DAY_FIRST;
    int month = dayFirst ? second : first;
    int day = dayFirst ? first : second;
    return Moment.isDate(year, month, day)
        ? new Moment(LocalDate.of(year, month, day), time, offset)
        : null;
  }
}
