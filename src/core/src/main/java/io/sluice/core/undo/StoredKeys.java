package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The generated keys that a step's lookups bring into its target. Warehouses often declare no
 * foreign key for them, and a row that is loaded again gets another key.
 */
record StoredKeys(Session session, LoadStep step) {
  /** Those of one table, as the foreign keys that it lacks. */
  Stream<TableShape.ForeignKey> of(TableShape parent) {
    List<String> aliases =
        step.lookups().entrySet().stream()
            .filter(
                lookup ->
                    find(lookup.getValue().table())
                        .filter(table -> table.name().equals(parent.name()))
                        .isPresent())
            .map(Map.Entry::getKey)
            .toList();
    return aliases.isEmpty() || step.file() != null
        ? Stream.empty()
        : find(step.target()).stream()
            .flatMap(
                child ->
                    step.columns().entrySet().stream()
                        .flatMap(
                            filled ->
                                column(child, filled.getKey()).stream()
                                    .flatMap(
                                        holder ->
                                            named(filled.getValue(), aliases)
                                                .flatMap(name -> column(parent, name).stream())
                                                .filter(
                                                    key ->
                                                        isGenerated(key, parent)
                                                            && areComparable(key, holder))
                                                .map(
                                                    key ->
                                                        new TableShape.ForeignKey(
                                                            "lookup",
                                                            child.name(),
                                                            List.of(holder.name()),
                                                            parent.name(),
                                                            List.of(key.name()),
                                                            false)))))
            .filter(
                reference ->
                    parent.referencedBy().stream()
                        .noneMatch(
                            declared ->
                                declared.child().equals(reference.child())
                                    && declared.columns().equals(reference.columns())));
  }

  /** The columns that an expression names of the lookups with these aliases. */
  private Stream<String> named(String expression, List<String> aliases) {
    List<Token> tokens = SqlText.of(expression, session.dialect().syntax().lexicon()).significant();
    return IntStream.range(2, tokens.size())
        .filter(
            i ->
                tokens.get(i).isName()
                    && tokens.get(i - 1).is(".")
                    && tokens.get(i - 2).isName()
                    && aliases.stream().anyMatch(tokens.get(i - 2).name()::equalsIgnoreCase))
        .mapToObj(i -> tokens.get(i).name());
  }

  private boolean isGenerated(TableColumn column, TableShape table) {
    return column.fill() == TableColumn.Fill.IDENTITY
        || (column.fill() == TableColumn.Fill.VARYING
            && table.isUniqueOn(List.of(column.name()), session.dialect().syntax()));
  }

  private static boolean areComparable(TableColumn one, TableColumn other) {
    return one.type().kind() == other.type().kind()
        || (one.type().kind().isNumber() && other.type().kind().isNumber());
  }

  private static Optional<TableColumn> column(TableShape table, String written) {
    return InputNames.find(table.columns(), TableColumn::name, written);
  }

  private Optional<TableShape> find(String written) {
    return session.dialect().catalog().find(session, written);
  }
}
