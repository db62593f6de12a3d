package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.NumberEvidence.Fractions;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.SourceFile;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file's values of a column. Each is tallied in every spelling that the file may turn out to
 * have, so that one pass is enough.
 */
public final class FileColumn {
  private static final ColumnSpelling POINT =
      new ColumnSpelling(DecimalMark.POINT, DateOrder.UNSETTLED, null);
  private static final ColumnSpelling COMMA =
      new ColumnSpelling(DecimalMark.COMMA, DateOrder.UNSETTLED, null);
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");
  private static final Pattern CLOCK = Pattern.compile("\\d\\d:\\d\\d.*");

  /** A number such as 1234-5-6 is more likely a part's than a day's. */
  private static final int EARLIEST_YEAR = 1800;

  private static final int LATEST_YEAR = 2200;

  private final ColumnProfile profile;
  private final ColumnSpelling declared;
  private final NumberEvidence marks;
  private final DateEvidence orders;
  private final NumberTally withPoint = new NumberTally();
  private final NumberTally withComma = new NumberTally();
  private final Map<DateOrder, MomentTally> dates = new EnumMap<>(DateOrder.class);
  private long filled;
  private long likeDates;

  /** What a file says of a value besides its text. */
  public enum Form {
    /** Nothing: it may be spelled in any way. */
    TEXT,
    /** That it is a number or a date, in standard spelling. */
    TYPED,
    /** That it is a string, and so no number and no truth value. */
    STRING,
    /** That it will be converted in SQL, which knows only the standard spellings. */
    COMPUTED
  }

  /**
   * Starts a file.
   *
   * @param present the type of the column that the values go to, if there is one
   */
  public FileColumn(
      ColumnProfile profile,
      SourceFile file,
      Habit habit,
      ColumnSpelling declared,
      @Nullable SqlType present) {
    this.profile = profile;
    this.declared = declared;
    this.marks =
        new NumberEvidence(
            file, habit, profile.name(), present == null ? Fractions.KEPT : Fractions.of(present));
    this.orders = new DateEvidence(file, profile.name());
    Stream.of(DateOrder.values()).forEach(order -> dates.put(order, new MomentTally()));
  }

  public void add(@Nullable String value, Form form, long line) {
    String text = profile.add(value);
    if (text.isEmpty()) {
      return;
    }
    filled++;
    boolean truth =
        form == Form.COMPUTED
            ? text.equals("true") || text.equals("false")
            : text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    profile.truths.count(truth && form != Form.STRING, line);
    boolean mayBeNumber =
        form == Form.COMPUTED ? NumberText.pointOf(text) >= 0 : form != Form.STRING;
    withPoint.add(text, POINT, mayBeNumber, line);
    withComma.add(
        text, form == Form.TYPED ? POINT : COMMA, mayBeNumber && form != Form.COMPUTED, line);
    if (form != Form.TYPED && !Character.isLetter(text.charAt(0))) {
      marks.add(text, line);
    }
    Moment time =
        text.indexOf(':') == 2 && CLOCK.matcher(text).matches() ? DateScanner.time(text) : null;
    profile.times.add(
        time == null
                || time.offset() != null
                || (form == Form.COMPUTED && !Moment.isCanonical(text, SqlType.Kind.TIME))
            ? null
            : time,
        line);
    addDate(text, form, line);
  }

  /** Takes a value of a malformed row, which the type must keep once the row is fixed. */
  public void addStray(String value) {
    String text = Values.trim(value);
    withPoint.addStray(text, POINT);
    withComma.addStray(text, COMMA);
  }

  /** The decimal mark that its values show, if they are numbers. */
  public Optional<DecimalMark> shownMark() {
    return Optional.ofNullable(marks.shown()).filter(mark -> tallyOf(mark).fitting == filled);
  }

  /** Ends the file, given the marks that its columns show. */
  public void settle(Set<DecimalMark> shownInFile) {
    try {
      profile.numbers.addAll(
          tallyOf(
              declared.mark() == DecimalMark.STANDARD
                  ? marks.settle(shownInFile)
                  : declared.mark()));
    } catch (SluiceException unsettled) {
      doubt(Math.max(withPoint.fitting, withComma.fitting), unsettled);
    }
    try {
      profile.dates.addAll(
          Objects.requireNonNull(
              dates.get(declared.pattern() == null ? orders.settle() : declared.order())));
    } catch (SluiceException unsettled) {
      doubt(likeDates, unsettled);
    }
  }

  private void addDate(String text, Form form, long line) {
    DatePattern pattern = form == Form.TYPED ? null : declared.pattern();
    Moment patterned = pattern == null ? null : pattern.read(text);
    if (patterned != null && patterned.date() != null) {
      profile.patterned++;
      dates.values().forEach(tally -> tally.add(patterned, line));
      return;
    }
    WrittenDate written =
        pattern != null && pattern.contradictsStandard() ? null : plausibleDate(text, form);
    if (written != null) {
      likeDates++;
      orders.add(text, line);
    }
    dates.forEach((order, tally) -> tally.add(written == null ? null : written.read(order), line));
  }

  private static @Nullable WrittenDate plausibleDate(String text, Form form) {
    WrittenDate written = NumberText.pointOf(text) >= 0 ? null : DateScanner.date(text);
    if (written == null || ISO_DATE.matcher(text).matches()) {
      return written;
    }
    boolean plausible =
        written.form() == WrittenDate.Form.SHORT_YEAR
            || (written.year() >= EARLIEST_YEAR && written.year() <= LATEST_YEAR);
    return plausible && form != Form.COMPUTED ? written : null;
  }

  private NumberTally tallyOf(DecimalMark mark) {
    return mark == DecimalMark.COMMA ? withComma : withPoint;
  }

  private void doubt(long alike, SluiceException unsettled) {
    if (alike * 2 > filled && profile.doubt == null) {
      profile.doubt = unsettled.getMessage();
    }
  }
}
