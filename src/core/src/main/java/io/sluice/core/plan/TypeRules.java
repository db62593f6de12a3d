package io.sluice.core.plan;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.List;

/** The rule that a value must convert to a type, in words that a steward can act on. */
final class TypeRules {
  private TypeRules() {}

  /**
   * Makes the rule.
   *
   * @param text SQL for the offending value as text
   */
  static Rule of(
      Planning planning,
      String column,
      List<String> inputs,
      SqlType type,
      String unfit,
      String text) {
    Texts texts = planning.texts();
    boolean narrow = !planning.conversions().arrivingAs(type).equals(type);
    String complaint =
        texts.literal(" " + (narrow ? "does not fit " + type.sql() : type.complaint()));
    if (type.kind() == SqlType.Kind.INTEGER) {
      complaint =
          "case when %s then %s else %s end"
              .formatted(
                  isWholeNumber(text, planning.syntax()),
                  texts.literal(" is out of range for " + type.sql()),
                  complaint);
    }
    if (refusesCodes(planning, type)) {
      complaint =
          "case when %s then %s else %s end"
              .formatted(
                  isCode(text),
                  texts.literal(
                      " would lose its start as a number. Make the column text, or give it a type under 'types'"),
                  complaint);
    }
    return new Rule(
        planning.nextRule(),
        Rule.Kind.TYPE,
        column,
        List.of(column),
        inputs,
        "converts to " + type.sql(),
        unfit,
        texts.concat(texts.shown(text), complaint),
        false);
  }

  /** A column that got its type from earlier rows would have been text, had they held a 007. */
  static boolean refusesCodes(Planning planning, SqlType type) {
    return planning.step().upkeep().followsRows()
        && (type.kind() == SqlType.Kind.INTEGER || type.kind() == SqlType.Kind.DECIMAL);
  }

  private static String isCode(String text) {
    return "substr(trim(%1$s), 1, 1) = '+' or substr(trim(%1$s), 1, 2) between '00' and '09'"
        .formatted(text);
  }

  // Databases share no regular expressions, and this is asked of bad rows only.
  private static String isWholeNumber(String text, Syntax syntax) {
    String rest = syntax.withoutLeading("'-'", "trim(" + text + ")");
    for (int digit = 0; digit <= 9; digit++) {
      rest = "replace(%s, '%d', '')".formatted(rest, digit);
    }
    return Sql.and(rest + " = ''", "char_length(%s) > 1".formatted(text));
  }
}
