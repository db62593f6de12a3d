package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step that loads one table. Table and column names are as typed.
 *
 * @param optional the source's columns that may come and go
 * @param filter a SQL condition on input rows
 * @param lookups by the alias that expressions use
 * @param columns SQL expressions by target column
 * @param target for a file, its {@link FileTarget#name}
 * @param key empty means the primary key, if all of it is mapped
 * @param orderBy empty means the source's own order, if it has one
 * @param deleteWithin a SQL condition on target rows, to which {@code clearTarget} or {@code
 *     deleteMissing} is limited
 * @param deleteBy the SQL by target column with which {@code deleteMissing} marks a row; empty
 *     where it deletes
 * @param maxDelete 50% unless declared
 */
public record LoadStep(
    String name,
    @Nullable String when,
    OnFailure onFailure,
    Origin origin,
    Source source,
    List<String> optional,
    @Nullable String filter,
    Map<String, Lookup> lookups,
    Map<String, String> columns,
    String target,
    @Nullable FileTarget file,
    Upkeep upkeep,
    Strategy strategy,
    boolean clearTarget,
    boolean allowEmpty,
    List<String> key,
    List<String> insertOnly,
    List<String> ignoreChanges,
    List<Ordering> orderBy,
    Duplicates duplicates,
    @Nullable String deleteWhen,
    boolean deleteMissing,
    @Nullable String deleteWithin,
    Map<String, String> deleteBy,
    Limit maxDelete,
    @Nullable Watermark watermark,
    boolean bulk,
    @Nullable Partitions partitions,
    List<DeclaredCheck> checks,
    ErrorHandling errors,
    Keep keep,
    Recovery recovery)
    implements Step {

  public LoadStep {
    optional = List.copyOf(optional);
    lookups = Copies.ordered(lookups);
    columns = Copies.ordered(columns);
    deleteBy = Copies.ordered(deleteBy);
    key = List.copyOf(key);
    insertOnly = List.copyOf(insertOnly);
    ignoreChanges = List.copyOf(ignoreChanges);
    orderBy = List.copyOf(orderBy);
    checks = List.copyOf(checks);
  }

  /** Whether its input stands for all the rows that the target, or a slice of it, is to have. */
  public boolean replacesRows() {
    return clearTarget || deleteMissing;
  }
}
