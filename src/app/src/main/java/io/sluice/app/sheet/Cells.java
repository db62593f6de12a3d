package io.sluice.app.sheet;

import com.google.common.base.CharMatcher;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a value is written in a cell, so that a spreadsheet program neither runs it nor changes it. A
 * blank cell is null, {@code ""} is the empty string, and a leading apostrophe is not part of the
 * value.
 */
final class Cells {
  private static final String EMPTY = "\"\"";
  private static final String MARK = "'";
  private static final String CUT = " [cut short]";

  /** Excel's limit is 32,767 characters. */
  private static final int LONGEST = 32_000;

  private static final int CONTROL_PICTURES = 0x2400;
  private static final CharMatcher ORDINARY = CharMatcher.inRange(' ', '\ufffd');
  private static final Pattern LINE_END = Pattern.compile("\r\n?");
  private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x1f&&[^\\t\\n\\r]]");
  private static final Pattern PICTURE = Pattern.compile("[\\u2401-\\u241f]");
  private static final Pattern NOT_XML = Pattern.compile("[\\ufffe\\uffff]");

  /** Excel reads {@code _x0041_} in a workbook as the letter A. */
  private static final Pattern WORKBOOK_ESCAPE = Pattern.compile("_(?=x\\p{XDigit}{4}_)");

  private static final Pattern NEEDS_MARK =
      Pattern.compile("^(['\\s\\h]|\"\"$)", Pattern.UNICODE_CHARACTER_CLASS);

  /** What no program takes for a formula, date, truth value or number that it would spell anew. */
  private static final Pattern SAFE_UNTYPED =
      Pattern.compile("0|[1-9]\\d{0,10}|(?!(?i:true|false)\\s*$)\\p{L}\\D*");

  private Cells() {}

  /** For a cell that is declared to be text. */
  static String typed(@Nullable String value) {
    return write(
        value,
        text -> !Character.isLetterOrDigit(text.charAt(0)) && NEEDS_MARK.matcher(text).lookingAt());
  }

  /** For a cell of delimited text, whose type a spreadsheet program guesses. */
  static String untyped(@Nullable String value) {
    return write(value, text -> !SAFE_UNTYPED.matcher(text).matches());
  }

  /** The value that a cell stands for. */
  static @Nullable String read(@Nullable String cell) {
    if (cell == null || cell.isEmpty()) {
      return null;
    }
    return cell.equals(EMPTY) ? "" : cell.startsWith(MARK) ? cell.substring(1) : cell;
  }

  /** Whether a cell's value is still the exported one, of which a cell may show only a likeness. */
  static boolean isUntouched(@Nullable String read, @Nullable String exported) {
    if (read == null || exported == null) {
      return Objects.equals(read, exported);
    }
    String shown = likeness(exported);
    return read.equals(shown) || likeness(read).equals(shown);
  }

  /** Whether the cell holds only the start of a value, so that an edit would lose the rest. */
  static boolean isCutShort(@Nullable String read) {
    return read != null && read.endsWith(CUT);
  }

  /** An edited value, with the control characters back that the cell showed as pictures. */
  static @Nullable String edited(@Nullable String read, @Nullable String exported) {
    if (read == null || exported == null || !CONTROL.matcher(exported).find()) {
      return read;
    }
    return PICTURE
        .matcher(read)
        .replaceAll(picture -> Character.toString(picture.group().charAt(0) - CONTROL_PICTURES));
  }

  private static String write(@Nullable String value, Predicate<String> needsMark) {
    if (value == null || value.isEmpty()) {
      return value == null ? "" : EMPTY;
    }
    String shown = likeness(value);
    return needsMark.test(shown) ? MARK + shown : shown;
  }

  private static String likeness(String value) {
    if (value.length() <= LONGEST && ORDINARY.matchesAllOf(value)) {
      return value;
    }
    String shown = LINE_END.matcher(value).replaceAll("\n");
    shown =
        CONTROL
            .matcher(shown)
            .replaceAll(
                control -> Character.toString(CONTROL_PICTURES + control.group().charAt(0)));
    shown = NOT_XML.matcher(shown).replaceAll("\ufffd");
    if (shown.length() <= LONGEST) {
      return shown;
    }
    return shown.substring(0, shown.offsetByCodePoints(LONGEST, -1)) + CUT;
  }

  /** A cell's text as a workbook stores it. */
  static String inWorkbook(String cell) {
    return !cell.contains("_x") ? cell : WORKBOOK_ESCAPE.matcher(cell).replaceAll("_x005F_");
  }
}
