package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.SourceFile;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the values of one column say about its decimal mark. */
public final class NumberEvidence {
  private static final String REMEDY = " Set `decimal` on the source to \".\" or \",\".";

  private final SourceFile file;
  private final Habit habit;
  private final String column;
  private final Fractions fractions;

  private final Witnesses forPoint = new Witnesses();
  private final Witnesses forComma = new Witnesses();
  private final Witnesses ambiguousPoint = new Witnesses();
  private final Witnesses ambiguousComma = new Witnesses();
  private boolean ambiguousFraction;
  private boolean ambiguousWhole;

  /** What a type does with the decimals of a number, from the most tolerant to the least. */
  public enum Fractions {
    KEPT,
    ROUNDED_AWAY,
    REFUSED;

    public static Fractions of(SqlType type) {
      if (type.kind() == SqlType.Kind.INTEGER) {
        return REFUSED;
      }
      boolean whole = type.kind() == SqlType.Kind.DECIMAL && type.size() > 0 && type.scale() == 0;
      return whole ? ROUNDED_AWAY : KEPT;
    }
  }

  public NumberEvidence(SourceFile file, Habit habit, String column, Fractions fractions) {
    this.file = file;
    this.habit = habit;
    this.column = column;
    this.fractions = fractions;
  }

  /** Whether {@code 1.000} may be a thousand, in such a file and for such a type. */
  public static boolean pointMayGroup(Habit habit, SqlType type) {
    return habit == Habit.ANY_LANGUAGE || Fractions.of(type) != Fractions.KEPT;
  }

  /** Whether a trimmed value is a reason to look at its whole column. */
  public static boolean raisesDoubt(String text, boolean pointMayGroup) {
    if (DecimalMark.STANDARD.plain(text) == null) {
      return DecimalMark.COMMA.plain(text) != null;
    }
    return pointMayGroup && DecimalMark.isAmbiguous(text);
  }

  public void add(String text, long line) {
    boolean hasPoint = text.indexOf('.') >= 0;
    if (!hasPoint && text.indexOf(',') < 0) {
      return;
    }
    String withPoint = DecimalMark.POINT.plain(text);
    String withComma = DecimalMark.COMMA.plain(text);
    if (withPoint != null && withComma != null) {
      (hasPoint ? ambiguousPoint : ambiguousComma).add(text, line);
      String small = hasPoint ? withPoint : withComma;
      boolean whole = Numbers.isZero(small, small.indexOf('.'));
      ambiguousWhole |= whole;
      ambiguousFraction |= !whole;
    } else if (withPoint != null) {
      forPoint.add(text, line);
    } else if (withComma != null) {
      forComma.add(text, line);
    }
  }

  /** The mark that the column's own values show, if they do. */
  public @Nullable DecimalMark shown() {
    long ambiguous = ambiguousPoint.count() + ambiguousComma.count();
    boolean pointIsUsual = habit == Habit.DECIMAL_POINT;
    // One odd 1.5 must not divide a column of whole thousands by a thousand.
    if (fractions != Fractions.KEPT
        && forPoint.areStrayAmong(ambiguousPoint.count())
        && !forComma.any()) {
      return null;
    }
    if (forPoint.prevailOver(forComma, ambiguous)
        || (pointIsUsual
            && forPoint.any()
            && forPoint.count() >= forComma.count()
            && !ambiguousComma.any())) {
      return DecimalMark.POINT;
    }
    // One mistyped 7,5 must not multiply a column of three-decimal prices by a thousand.
    boolean outweighed = pointIsUsual && forComma.areStrayAmong(ambiguousPoint.count());
    return forComma.prevailOver(forPoint, ambiguous) && !outweighed ? DecimalMark.COMMA : null;
  }

  /**
   * The column's mark.
   *
   * @param shownInFile the marks that the file's number columns show
   */
  public DecimalMark settle(Set<DecimalMark> shownInFile) {
    DecimalMark mark = shown();
    if (mark == null) {
      if (forPoint.any() && forComma.any()) {
        throw contradiction();
      }
      if (!ambiguousPoint.any() && !ambiguousComma.any()) {
        return DecimalMark.STANDARD;
      }
      mark = forComma.any() ? null : byCircumstance(shownInFile);
    }
    if (mark == null) {
      throw ambiguity();
    }
    return mark == DecimalMark.POINT && !ambiguousComma.any() ? DecimalMark.STANDARD : mark;
  }

  private @Nullable DecimalMark byCircumstance(Set<DecimalMark> shownInFile) {
    if (shownInFile.size() > 1) {
      return null;
    }
    if (shownInFile.contains(DecimalMark.POINT)) {
      return DecimalMark.POINT;
    }
    boolean commaElsewhere = shownInFile.contains(DecimalMark.COMMA);
    if (habit == Habit.DECIMAL_POINT && ambiguousPoint.any()) {
      if (ambiguousComma.any()) {
        return null;
      }
      if (commaElsewhere) {
        return fractions == Fractions.KEPT ? null : DecimalMark.COMMA;
      }
      // Nobody writes three decimals for a whole number without a reason. 1.234 is only rejected.
      boolean loadsAsWhole =
          fractions == Fractions.ROUNDED_AWAY || (fractions == Fractions.REFUSED && ambiguousWhole);
      return loadsAsWhole ? null : DecimalMark.POINT;
    }
    if (commaElsewhere) {
      return DecimalMark.COMMA;
    }
    // 1,234 is a whole number in one reading only.
    if (fractions == Fractions.REFUSED
        && ambiguousFraction
        && ambiguousPoint.any() != ambiguousComma.any()) {
      return ambiguousPoint.any() ? DecimalMark.COMMA : DecimalMark.POINT;
    }
    return null;
  }

  private SluiceException contradiction() {
    return file.fault(
        forComma.line(),
        "%s in column %s has a decimal comma, but %s on line %s has a decimal point.%s"
            .formatted(forComma.example(), column, forPoint.example(), forPoint.line(), REMEDY));
  }

  private SluiceException ambiguity() {
    Witnesses ambiguous = ambiguousComma.any() ? ambiguousComma : ambiguousPoint;
    return file.fault(
        ambiguous.line(),
        "%s in column %s may have decimals or thousands, and the file does not settle which.%s"
            .formatted(ambiguous.example(), column, REMEDY));
  }
}
