package io.sluice.core.check;

import io.sluice.core.database.Conversions;
import io.sluice.core.ledger.Count;
import io.sluice.core.sql.Sql;
import java.util.Arrays;

/** What becomes of a row. Its letter is the integration table's {@code IND_UPDATE}, extended. */
public enum Verdict {
  DELETE('D', Count.DELETED),
  UPDATE('U', Count.UPDATED),
  INSERT('I', Count.INSERTED),
  UNCHANGED('N', Count.UNCHANGED),
  FILTERED('F', Count.FILTERED),
  REJECTED('R', Count.REJECTED),
  HELD('H', Count.HELD),
  SUPERSEDED('S', Count.SUPERSEDED);

  /** The verdict on a row of the {@link JudgedRows}. */
  public static final String OF_ROW =
      "coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end)";

  private final char letter;
  private final Count count;

  Verdict(char letter, Count count) {
    this.letter = letter;
    this.count = count;
  }

  static Verdict of(String letter) {
    return Arrays.stream(values())
        .filter(verdict -> verdict.letter == letter.charAt(0))
        .findFirst()
        .orElseThrow();
  }

  /** That a row of the delta has one of these verdicts. */
  public static String isAny(Verdict... verdicts) {
    return OF_ROW + " in (" + Sql.list(Arrays.stream(verdicts).map(Verdict::sql).toList()) + ")";
  }

  /** That a row of the delta goes to the error stack. */
  public static String isBad() {
    return isAny(REJECTED, HELD);
  }

  /**
   * The {@link #letter} of what a mapped row does, given whether the target has it, and with other
   * values.
   */
  public static String against(String found, String differs, Conversions conversions) {
    return """
        case when sl_delete then case when %1$s then %2$s else %3$s end
            when not (%1$s) then %4$s when %5$s then %6$s else %3$s end"""
        .formatted(
            found,
            DELETE.letter(conversions),
            UNCHANGED.letter(conversions),
            INSERT.letter(conversions),
            differs,
            UPDATE.letter(conversions));
  }

  public String sql() {
    return "'" + letter + "'";
  }

  /** As {@link #sql}, with the type of a column that can be stored. */
  public String letter(Conversions conversions) {
    return conversions.literal(String.valueOf(letter), conversions.text());
  }

  public Count count() {
    return count;
  }

  public boolean goesToStack() {
    return this == REJECTED || this == HELD;
  }
}
