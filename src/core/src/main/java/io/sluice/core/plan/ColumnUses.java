package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step would do with input columns of some names, whether or not its source has them.
 *
 * @param feeding those that reach the target
 * @param keyed those that reach its key
 * @param filtering those that the filter reads
 * @param steering those by which rows are deleted, ordered, held or passed over
 * @param needed those without which the step cannot be planned
 */
public record ColumnUses(
    Set<String> feeding,
    Set<String> keyed,
    Set<String> filtering,
    Set<String> steering,
    Set<String> needed) {
  public static ColumnUses of(
      LoadStep step, TableShape target, List<Column> inputs, Lexicon lexicon) {
    return new Finder(step, target, inputs, lexicon).find();
  }

  public boolean isUsed(String column) {
    return feeding.contains(column) || needed.contains(column);
  }

  private record Finder(LoadStep step, TableShape target, List<Column> inputs, Lexicon lexicon) {
    ColumnUses find() {
      Map<String, Map.Entry<String, String>> written = Assignments.written(step, target);
      Map<String, String> namesakes = Assignments.namesakes(target, inputs).partners();
      List<String> key =
          step.key().isEmpty()
              ? target.primaryKey()
              : Planning.columnNames(target, step.key(), step.origin(), "key");
      Set<String> feeding = named(step.lookups().values().stream().flatMap(Lookup::inputs));
      Set<String> needed = new HashSet<>(feeding);
      Set<String> keyed = new HashSet<>();
      for (TableColumn column : target.columns()) {
        Map.Entry<String, String> entry = written.get(column.name());
        Set<String> feeders =
            entry != null
                ? readBy(entry.getValue())
                : Stream.ofNullable(namesakes.get(column.name()))
                    .filter(name -> column.fill() != TableColumn.Fill.COMPUTED)
                    .collect(Collectors.toSet());
        feeding.addAll(feeders);
        if (key.contains(column.name())) {
          keyed.addAll(feeders);
        }
        // Rows can be updated without a mandatory column, but none can be appended.
        if (entry != null || (column.isMandatory() && step.strategy().matchesByKey())) {
          needed.addAll(feeders);
        }
      }
      Set<String> filtering = readBy(step.filter());
      Set<String> steering = steering();
      needed.addAll(filtering);
      needed.addAll(steering);
      needed.addAll(named(step.source().types().keySet().stream()));
      return new ColumnUses(feeding, keyed, filtering, steering, needed);
    }

    private Set<String> steering() {
      Set<String> steering = readBy(step.deleteWhen());
      steering.addAll(named(step.orderBy().stream().map(Ordering::column)));
      steering.addAll(named(Stream.ofNullable(step.watermark()).map(Watermark::column)));
      steering.addAll(
          named(
              Stream.ofNullable(step.errors().semanticKey())
                  .flatMap(key -> key.columns().stream())));
      steering.addAll(named(step.errors().unit().stream()));
      return steering;
    }

    private Set<String> readBy(@Nullable String sql) {
      return named(
          Stream.ofNullable(sql)
              .flatMap(
                  text ->
                      Expressions.namesIn(
                          Planning.at(step.origin(), "", () -> SqlText.of(text, lexicon)))));
    }

    private Set<String> named(Stream<String> written) {
      return written
          .flatMap(name -> Planning.named(inputs, Column::name, name).stream())
          .map(Column::name)
          .collect(Collectors.toCollection(HashSet::new));
    }
  }
}
