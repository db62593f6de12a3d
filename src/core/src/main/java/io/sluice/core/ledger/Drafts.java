package io.sluice.core.ledger;

import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A dry run creates and alters no table. It makes a draft in the work schema instead, and from then
 * on plans and tries its rows against that.
 */
public final class Drafts {
  private Drafts() {}

  /** The draft of a table that the step at a position of the mapping makes. */
  public static TableName madeBy(
      Database database, RunDefinition run, int position, TableName table) {
    return scratch(run)
        .within(table.toString())
        .table(database, String.format(Locale.ROOT, "%05d", position));
  }

  /** A table as a run meets it: itself, or its constraints with the columns of its latest draft. */
  public static Optional<TableShape> find(Session session, RunDefinition run, String written) {
    Dialect dialect = session.dialect();
    Optional<TableShape> real = dialect.catalog().find(session, written);
    List<TableName> all =
        run.request().mode().isDry()
            ? dialect.workspace().tablesStartingWith(session, scratch(run).prefix())
            : List.of();
    if (all.isEmpty()) {
      return real;
    }
    Function<TableName, List<TableName>> draftsOf =
        table ->
            all.stream()
                .filter(
                    draft ->
                        draft.name().startsWith(scratch(run).within(table.toString()).prefix()))
                .toList();
    UnaryOperator<TableName> latest =
        table ->
            draftsOf.apply(table).stream().max(Comparator.comparing(TableName::name)).orElse(table);
    Function<TableName, Optional<TableShape>> read =
        draft -> dialect.catalog().find(session, dialect.syntax().table(draft));
    return real.map(TableShape::name)
        .or(
            () ->
                dialect.definitions().flatMap(definitions -> definitions.nameOf(session, written)))
        .flatMap(
            name ->
                real.or(
                        () ->
                            draftsOf.apply(name).stream()
                                .min(Comparator.comparing(TableName::name))
                                .flatMap(read))
                    .map(
                        first ->
                            merged(
                                first,
                                latest.apply(name),
                                read.apply(latest.apply(name)).orElse(first),
                                latest)));
  }

  private static TableShape merged(
      TableShape first, TableName name, TableShape last, UnaryOperator<TableName> latest) {
    List<TableColumn> columns = new ArrayList<>(last.columns());
    for (int i = 0; i < first.columns().size(); i++) {
      TableColumn old = first.columns().get(i);
      columns.set(
          i,
          new TableColumn(
              old.name(), columns.get(i).type(), old.nullable(), old.fill(), old.constant()));
    }
    UnaryOperator<TableShape.ForeignKey> moved =
        key ->
            new TableShape.ForeignKey(
                key.name(),
                latest.apply(key.child()),
                key.columns(),
                latest.apply(key.parent()),
                key.parentColumns(),
                key.cascades());
    return new TableShape(
        name,
        columns,
        first.primaryKey(),
        first.uniqueKeys(),
        first.conditions(),
        first.foreignKeys().stream().map(moved).toList(),
        first.referencedBy().stream().map(moved).toList(),
        first.hasHiddenRules(),
        first.unwritable());
  }

  private static Scratch scratch(RunDefinition run) {
    return Scratch.ofRun(run.runId()).within("drafts");
  }
}
