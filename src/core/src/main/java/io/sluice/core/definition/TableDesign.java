package io.sluice.core.definition;

import io.sluice.core.database.Column;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.NewTable;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.sql.SnakeCase;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives a new table's columns their keys: the step's own, or those of the source's table. */
final class TableDesign {
  private final Session session;
  private final Subject subject;
  private final LoadStep step;
  private final TableName name;
  private final List<Proposal> proposals;
  private final Map<String, SqlType> types = new LinkedHashMap<>();
  private final Set<String> mandatory = new HashSet<>();
  private final List<List<String>> uniqueKeys = new ArrayList<>();
  private final List<NewTable.Reference> references = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private final List<String> primaryKey;

  TableDesign(Session session, Subject subject, List<Proposal> proposals) {
    this.session = session;
    this.subject = subject;
    this.step = subject.step();
    this.name = subject.newName(session);
    this.proposals = proposals;
    proposals.forEach(column -> types.put(column.name(), column.type()));
    Optional<TableShape> original =
        step.source()
            .tableName()
            .filter(
                table ->
                    step.upkeep().copiesKeys()
                        || (step.key().isEmpty() && step.strategy().matchesByKey()))
            .flatMap(table -> subject.supply().table(session, table));
    this.primaryKey =
        step.key().isEmpty()
            ? original.flatMap(table -> copiesOf(table.primaryKey())).orElse(List.of())
            : step.key().stream().map(this::keyColumn).distinct().toList();
    if (primaryKey.isEmpty() && step.strategy().matchesByKey()) {
      throw step.origin()
          .at("strategy")
          .invalid(
              "%s needs an update key, and the %s has no primary key. Name the columns that identify a row under 'key'."
                  .formatted(step.strategy().keyword(), subject.supply().description()));
    }
    mandatory.addAll(primaryKey);
    fitToKey(primaryKey);
    step.strategy().time().ifPresent(this::addStrategysColumns);
    original.filter(table -> step.upkeep().copiesKeys()).ifPresent(this::copyKeys);
  }

  NewTable table() {
    return under(name, references);
  }

  /** Its foreign keys would reach out of the work schema, and the source has kept them anyway. */
  NewTable draft(TableName draft) {
    return under(draft, List.of());
  }

  /** The source's keys that the table does not get, each with the reason. */
  List<String> leftOut() {
    return leftOut;
  }

  private NewTable under(TableName table, List<NewTable.Reference> foreignKeys) {
    List<Column> columns =
        types.entrySet().stream()
            .map(column -> new Column(column.getKey(), column.getValue()))
            .toList();
    return new NewTable(table, columns, mandatory, primaryKey, uniqueKeys, foreignKeys);
  }

  private String keyColumn(String written) {
    return InputNames.find(types.keySet(), Function.identity(), written)
        .orElseThrow(
            () ->
                step.origin()
                    .at("key")
                    .invalid(
                        "key: the source has no column '%s'. %s"
                            .formatted(written, Suggestions.suggest(written, types.keySet()))));
  }

  private void addStrategysColumns(Strategy.Time time) {
    SqlType flag =
        session.dialect().conversions().holding(SqlType.of(SqlType.Kind.BOOLEAN, "boolean"));
    for (Column own :
        step.strategy()
            .ownColumns(Objects.requireNonNull(types.get(keyColumn(time.column()))), flag)) {
      if (types.putIfAbsent(SnakeCase.of(own.name()), own.type()) != null) {
        throw step.origin()
            .at("strategy")
            .invalid(
                "The source has a column '%s', which the strategy fills itself. Give the strategy's column another name."
                    .formatted(own.name()));
      }
    }
  }

  private void copyKeys(TableShape original) {
    original.columns().stream()
        .filter(column -> !column.nullable())
        .forEach(column -> copiesOf(List.of(column.name())).ifPresent(mandatory::addAll));
    for (TableShape.UniqueKey key : original.uniqueKeys()) {
      boolean plain =
          key.predicate() == null
              && key.parts().size() == key.columns().size()
              && key.parts().stream().noneMatch(part -> part.contains("("));
      Optional<List<String>> columns = copiesOf(key.columns()).filter(found -> plain);
      if (columns.isEmpty()) {
        leftOut.add(
            "The unique key %s is not copied, since it is not simply on columns that are"
                .formatted(key.name()));
      } else if (!isUnique(columns.get())) {
        uniqueKeys.add(columns.get());
        fitToKey(columns.get());
      }
    }
    for (TableShape.ForeignKey key : original.foreignKeys()) {
      if (!copyReference(key) && !subject.run().request().mode().isDry()) {
        leftOut.add(
            "The foreign key from %s to %s is not copied, since no earlier step has copied that table with its key"
                .formatted(Sql.list(key.columns()), key.parent()));
      }
    }
  }

  private boolean copyReference(TableShape.ForeignKey key) {
    Optional<List<String>> columns = copiesOf(key.columns());
    if (columns.isEmpty()) {
      return false;
    }
    if (key.referencesItself()) {
      return copiesOf(key.parentColumns())
          .filter(this::isUnique)
          .map(parent -> refer(columns.get(), name, parent, types::get))
          .orElse(false);
    }
    Optional<TableShape> parent = copyOf(key.parent());
    if (parent.isEmpty()) {
      return false;
    }
    List<String> names = parent.get().columns().stream().map(TableColumn::name).toList();
    List<String> parentColumns =
        key.parentColumns().stream()
            .flatMap(column -> InputNames.find(names, Function.identity(), column).stream())
            .toList();
    return parentColumns.size() == key.columns().size()
        && parent.get().isUniqueOn(parentColumns, session.dialect().syntax())
        && refer(
            columns.get(),
            parent.get().name(),
            parentColumns,
            column -> parent.get().column(column).type());
  }

  /**
   * Some databases want one type at both ends, and the parent's holds every value that may come.
   */
  private boolean refer(
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      Function<String, SqlType> typeInParent) {
    IntStream.range(0, columns.size())
        .forEach(i -> types.put(columns.get(i), typeInParent.apply(parentColumns.get(i))));
    return references.add(new NewTable.Reference(columns, parent, parentColumns));
  }

  /** The target of the earlier step that reads a table of the source's database. */
  private Optional<TableShape> copyOf(TableName original) {
    return subject.mapping().loadSteps().stream()
        .takeWhile(earlier -> !earlier.name().equals(step.name()))
        .filter(
            earlier ->
                earlier.file() == null
                    && Objects.equals(earlier.source().connection(), step.source().connection()))
        .filter(
            earlier ->
                earlier
                    .source()
                    .tableName()
                    .filter(
                        table -> InputNames.bare(table).endsWith(InputNames.bare(original.name())))
                    .flatMap(table -> subject.supply().table(session, table))
                    .filter(table -> table.name().equals(original))
                    .isPresent())
        .flatMap(earlier -> session.dialect().catalog().find(session, earlier.target()).stream())
        .findFirst();
  }

  private boolean isUnique(List<String> columns) {
    return Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
        .anyMatch(key -> Set.copyOf(key).equals(Set.copyOf(columns)));
  }

  /** The columns that take these of the source as they are, if all of them are taken. */
  private Optional<List<String>> copiesOf(List<String> inputs) {
    List<String> copies =
        inputs.stream()
            .flatMap(
                input ->
                    proposals.stream()
                        .filter(column -> input.strip().equals(column.input()))
                        .limit(1))
            .map(Proposal::name)
            .toList();
    return Optional.of(copies).filter(found -> found.size() == inputs.size());
  }

  private void fitToKey(List<String> key) {
    Definitions definitions = subject.definitions(session);
    key.forEach(
        column ->
            types.computeIfPresent(column, (unused, type) -> definitions.inKey(type, key.size())));
  }
}
