package io.sluice.core.plan;

import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A step's mapped rows, as they would stand in its target. */
record RowsToLoad(
    LoadStep step, TableShape target, InputScope inputs, Transform transform, List<String> key)
    implements CheckedRows {
  @Override
  public Standing standing() {
    return step.strategy().matchesByKey() ? Standing.MATCHED : Standing.ADDED;
  }

  @Override
  public boolean needsKey() {
    return standing() == Standing.MATCHED || !step.key().isEmpty();
  }

  @Override
  public boolean needsTwins() {
    return standing() == Standing.MATCHED || step.duplicates() == Duplicates.LAST;
  }

  @Override
  public List<TableColumn> filled() {
    return transform.filled().stream().map(MappedColumn::column).toList();
  }

  @Override
  public Optional<String> value(String column) {
    return transform.find(column).map(MappedColumn::value);
  }

  @Override
  public boolean isAlwaysWritten(String column) {
    return transform.find(column).orElseThrow().omission() == MappedColumn.Omission.NEVER
        && !Planning.columnNames(target, step.insertOnly(), step.origin(), "insert_only")
            .contains(column);
  }

  @Override
  public boolean isUnknown(String column) {
    return transform.find(column).isEmpty() && !target.column(column).hasKnownDefault();
  }

  @Override
  public boolean mayBeUnknown(String column) {
    return transform.find(column).filter(MappedColumn::mayBeLeftToDatabase).isPresent();
  }

  @Override
  public List<String> feeders(List<String> columns) {
    return inputs.names(
        mapped(columns).flatMap(filled -> filled.inputs().stream()).distinct().toList());
  }

  @Override
  public String judged(List<String> columns) {
    boolean spared =
        step.deleteWhen() != null && !(columns.equals(key) && standing() == Standing.MATCHED);
    // A column that is not filled cannot be spoiled, but a malformed row is judged by nothing.
    String sound =
        mapped(columns).findAny().isPresent() ? Sql.TRUE : Sql.not(transform.isMalformed());
    // An insert that leaves a column to the database has no value there to judge.
    List<String> unknown =
        mapped(columns)
            .filter(MappedColumn::mayBeLeftToDatabase)
            .map(MappedColumn::isOmitted)
            .toList();
    return Sql.and(
        judgedKey(columns),
        sound,
        Sql.not(Sql.and(SystemColumn.ACTION + " = 'I'", Sql.or(unknown))),
        spared ? "not " + SystemColumn.DELETE : Sql.TRUE);
  }

  @Override
  public String judgedKey(List<String> columns) {
    return Sql.and(SystemColumn.ASIDE.isNull(), transform.canJudge(columns));
  }

  @Override
  public String hasPlaceholder(List<String> columns) {
    return transform.hasPlaceholder(columns);
  }

  @Override
  public String awaitsParent(List<String> columns, TableName parent) {
    List<Integer> feeders = mapped(columns).flatMap(filled -> filled.inputs().stream()).toList();
    return Sql.or(
        hasPlaceholder(columns),
        Sql.or(
            transform.awaited().stream()
                .filter(
                    lookup ->
                        lookup.table().name().equals(parent)
                            && feeders.containsAll(lookup.inputs())
                            && (lookup.infers() || mapped(columns).anyMatch(MappedColumn::looksUp)))
                .map(Awaited::awaits)
                .toList()));
  }

  private Stream<MappedColumn> mapped(List<String> columns) {
    return columns.stream().flatMap(column -> transform.find(column).stream());
  }
}
