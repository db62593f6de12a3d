package io.sluice.core.plan;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.sql.Sql;
import java.util.List;

/** The rules of a file's format, which reject the rows that it would not give back as they are. */
record FileChecks(RulePlanning planning, TableShape target, CheckDraft draft) {
  /** A sign alone, as in a telephone number, calls nothing. */
  private static final String FORMULA = "(?s)^\\s*(=|[-+@].*([A-Za-z][0-9]*\\(|\\|))";

  private static final String NOT_XML = "[\\x01-\\x08\\x0B\\x0C\\x0E-\\x1F\uFFFE\uFFFF]";

  void add(FileTarget file) {
    boolean isCsv = file.format() == FileTarget.Format.CSV;
    for (TableColumn column : target.columns()) {
      SqlType.Kind kind = column.type().kind();
      if (kind != SqlType.Kind.TEXT && kind != SqlType.Kind.OTHER) {
        continue;
      }
      if (isCsv && !file.allowsFormulas()) {
        refuse(
            column,
            FORMULA,
            "formula",
            "is no formula",
            "a spreadsheet would run this as a formula; if none will open the file, give the target 'formulas: true': ");
      } else if (file.format() == FileTarget.Format.XML) {
        refuse(
            column,
            NOT_XML,
            "xml",
            "has no control character",
            "XML cannot hold a control character: ");
      }
    }
    if (isCsv) {
      List<String> all = target.columns().stream().map(TableColumn::name).toList();
      List<String> blank =
          target.columns().stream()
              .map(
                  column ->
                      column.type().kind() == SqlType.Kind.TEXT
                          ? "coalesce(trim(%s), '') = ''".formatted(draft.read(column.name()))
                          : draft.read(column.name()) + " is null")
              .toList();
      draft.addRule(
          draft
              .rule(Rule.Kind.CHECK, "blank", all, "has a value", false)
              .where(
                  Sql.and(Sql.and(blank), draft.judged(all)),
                  planning
                      .texts()
                      .literal(
                          "the row has no value at all, and readers of CSV pass over such a line")));
    }
  }

  private void refuse(
      TableColumn column, String pattern, String name, String description, String message) {
    List<String> columns = List.of(column.name());
    String text = planning.conversions().asText(draft.read(column.name()), column.type());
    // All databases have this function, while each has its own way to ask for a match.
    String matches =
        "length(regexp_replace(%1$s, %2$s, '')) < length(%1$s)"
            .formatted(text, planning.syntax().text(pattern));
    draft.addRule(
        draft
            .rule(Rule.Kind.CHECK, name, columns, description, false)
            .where(Sql.and(matches, draft.judged(columns)), draft.say(message, columns)));
  }
}
