package io.sluice.core.plan;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.BadNumber;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the {@link Checks} on some rows, from their table's catalog and the mapping's own. */
final class CheckPlanner {
  private final RulePlanning planning;
  private final Syntax syntax;
  private final Texts texts;
  private final TableShape target;
  private final CheckedRows rows;
  private final CheckDraft draft;
  private final UniquePlanner uniques;
  private final List<SelfReference> selfReferences = new ArrayList<>();

  CheckPlanner(RulePlanning planning, TableShape target, CheckedRows rows) {
    this.planning = planning;
    this.syntax = planning.syntax();
    this.texts = planning.texts();
    this.target = target;
    this.rows = rows;
    this.draft = new CheckDraft(planning, target, rows);
    this.uniques = new UniquePlanner(planning, target, rows, draft);
  }

  /** {@code wide} has them carry only the columns that they read. */
  Checks plan(List<DeclaredCheck> declared, boolean wide) {
    rows.filled().forEach(this::notNull);
    target
        .conditions()
        .forEach(
            check ->
                condition(
                    check.name(),
                    check.columns(),
                    use -> use.apply(check.sql()),
                    check.sql(),
                    true));
    for (TableShape.ForeignKey reference : target.foreignKeys()) {
      reference(
          reference.name(),
          reference.columns(),
          reference.parent(),
          reference.parentColumns(),
          true,
          true);
    }
    target.uniqueKeys().forEach(unique -> uniques.add(unique, true));
    declared.forEach(this::declared);
    uniques.addUpdateKey();
    Rule refused =
        Rule.refused(
            planning.nextRule(),
            target.name().name(),
            List.of(),
            List.of(),
            "is accepted by the database");
    return draft.checks(alias(), uniques.planned(), selfReferences, refused, wide);
  }

  /** Adds the rules of the file that the rows go to, if they go to one. */
  CheckPlanner writing(@Nullable FileTarget file) {
    if (file != null) {
      new FileChecks(planning, target, draft).add(file);
    }
    return this;
  }

  /** Adds the rules that no text is a {@link BadNumber}, if the rows may have one. */
  CheckPlanner reading(Stream<Source.File> files) {
    if (files.anyMatch(BadNumber::mayBeIn)) {
      rows.filled().stream()
          .filter(column -> column.type().kind() == SqlType.Kind.TEXT)
          .forEach(column -> noBadNumber(column.name()));
    }
    return this;
  }

  private void noBadNumber(String column) {
    List<String> columns = List.of(column);
    String isBad = draft.read(column) + " like " + syntax.text("%" + BadNumber.MARK + "%");
    draft.addRule(
        draft
            .rule(Rule.Kind.CHECK, "readable", columns, "is made of no bad number", false)
            .where(
                Sql.and(isBad, draft.judged(columns)),
                draft.say("the record has no number for ", columns)));
  }

  private void notNull(TableColumn filled) {
    List<String> columns = List.of(filled.name());
    boolean inKey = rows.key().contains(filled.name()) && rows.needsKey();
    if (inKey || !filled.nullable()) {
      draft.addRule(
          draft
              .rule(Rule.Kind.NOT_NULL, filled.name(), columns, "is not null", !inKey)
              .where(
                  Sql.and(
                      (rows.isAlwaysWritten(filled.name())
                              ? rows.value(filled.name()).orElseThrow()
                              : draft.read(filled.name()))
                          + " is null",
                      inKey ? rows.judgedKey(columns) : draft.judged(columns)),
                  texts.literal(filled.name() + " must have a value")));
    }
  }

  private void declared(DeclaredCheck check) {
    Origin origin = check.origin();
    List<String> columns;
    if (check instanceof DeclaredCheck.Condition declared) {
      Variants variants = planning.variants(declared.condition(), origin.at("condition"));
      SqlText condition = variants.present();
      planning.requireCondition(
          condition.toString(), targetRows() + " " + alias(), origin.at("condition"), "condition");
      columns =
          condition.significant().stream()
              .filter(Token::isName)
              .flatMap(
                  token ->
                      InputNames.find(target.columns(), TableColumn::name, token.name()).stream())
              .map(TableColumn::name)
              .distinct()
              .toList();
      condition(
          check.name(),
          columns,
          use -> variants.choose(variant -> use.apply(variant.toString())),
          condition.toString(),
          false);
    } else if (check instanceof DeclaredCheck.Unique declared) {
      columns = Planning.columnNames(target, declared.columns(), origin.at("unique"), "unique");
      uniques.add(
          new TableShape.UniqueKey(check.name(), columns, draft.quoted(columns), null, false),
          false);
    } else {
      DeclaredCheck.References declared = (DeclaredCheck.References) check;
      Origin match = origin.at("references", "match");
      TableShape parent = planning.table(declared.table(), origin.at("references", "table"));
      columns =
          declared.match().values().stream()
              .map(name -> Planning.column(target, name, match, "match").name())
              .toList();
      List<String> parentColumns =
          Planning.columnNames(parent, List.copyOf(declared.match().keySet()), match, "match");
      planning.requireCondition(
          Sql.equal(Sql.of("p", draft.quoted(parentColumns)), Sql.of("c", draft.quoted(columns))),
          "%s p, %s c".formatted(syntax.table(parent.name()), targetRows()),
          match,
          "match");
      reference(
          check.name(),
          columns,
          parent.name(),
          parentColumns,
          parent.isUniqueOn(parentColumns, syntax),
          false);
    }
    for (String column : columns) {
      if (rows.isUnknown(column)) {
        throw origin.invalid(
            "The check '%s' reads '%s', which the database fills only when it writes the row. Fill it under 'columns', or leave it out of the check."
                .formatted(check.name(), column));
      }
    }
  }

  /** {@code byRow} gives each row what its own variant of the condition is turned into. */
  private void condition(
      String name,
      List<String> columns,
      Function<UnaryOperator<String>, String> byRow,
      String sql,
      boolean ofCatalog) {
    if (draft.leftToDatabase(columns)) {
      return;
    }
    Rule rule = draft.rule(Rule.Kind.CHECK, name, columns, sql, ofCatalog);
    String failed = "sl_fails" + rule.number();
    draft.addColumn(
        Sql.when(
                Sql.and(
                    draft.judged(columns),
                    ofCatalog ? Sql.not(rows.hasPlaceholder(columns)) : Sql.TRUE,
                    draft.risk(name, columns, failed)),
                byRow.apply(variant -> "not (" + variant + ")"))
            + " as "
            + failed);
    draft.addRule(
        rule.where(
            failed, byRow.apply(variant -> draft.say(variant + " does not hold for ", columns))));
  }

  private void reference(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      boolean parentsUnique,
      boolean ofCatalog) {
    if (draft.leftToDatabase(columns)) {
      return;
    }
    Rule rule =
        draft.rule(
            Rule.Kind.FOREIGN_KEY,
            name,
            columns,
            "is in %s (%s)".formatted(parent, Sql.list(parentColumns)),
            ofCatalog);
    String message = draft.say(parent + " has no row for ", columns);
    String judged = Sql.and(draft.judged(columns), Sql.not(rows.awaitsParent(columns, parent)));
    if (parent.equals(target.name()) && rows.standing() != CheckedRows.Standing.IN_TABLE) {
      SelfReference reference =
          new SelfReference(rule.where(Sql.FALSE, message), parentColumns, parentsUnique);
      draft.addColumns(
          Sql.named(
              draft.quoted(columns).stream().map(column -> Sql.when(judged, column)).toList(),
              reference.wanted()));
      draft.addColumns(
          Sql.named(parentColumns.stream().map(draft::read).toList(), reference.offered()));
      selfReferences.add(reference);
      return;
    }
    List<String> found = Sql.numbered("sl_parent" + rule.number() + "_", columns.size());
    String parents =
        "select %s%s from %s"
            .formatted(
                parentsUnique ? "" : "distinct ",
                Sql.list(Sql.named(draft.quoted(parentColumns), found)),
                syntax.table(planning.rowsOf(parent)));
    draft.addJoin(
        "left join (%s) sl_parents%d on %s"
            .formatted(parents, rule.number(), Sql.equal(found, draft.quoted(columns))));
    if (parentsUnique) {
      draft.addParents(parents);
    }
    draft.addColumn(found.get(0));
    draft.addRule(
        rule.where(
            Sql.and(found.get(0) + " is null", Sql.noneNull(draft.quoted(columns)), judged),
            message));
  }

  private String targetRows() {
    return FileShape.rowsOf(target, target.name(), planning.dialect());
  }

  private String alias() {
    return syntax.quote(target.name().name());
  }
}
