package io.sluice.core.plan;

import io.sluice.core.input.values.OrderedText;
import io.sluice.core.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way from staged rows to the integration table: filter, lookups, expressions and conversions.
 * It adds {@code sl_filtered}, {@code sl_delete}, each {@link MappedColumn#value}, {@code
 * sl_faults} and {@code sl_reasons}.
 *
 * @param rules those that it judges itself
 * @param trivial whether it is so cheap and certain that its result need not be stored
 * @param orderedAsText what is ordered as text only for want of a type
 * @param carried further columns that the integration table needs
 */
public record Transform(
    Layers layers,
    List<MappedColumn> filled,
    List<Rule> rules,
    boolean trivial,
    List<Match> lookups,
    List<String> carried,
    List<OrderedText> orderedAsText) {
  /**
   * How a lookup went.
   *
   * @param column has the number of rows found; null where a match value is
   * @param awaited null where it finds only rows that its table has
   */
  public record Match(
      String alias,
      String table,
      String column,
      boolean required,
      boolean feedsKey,
      @Nullable Awaited awaited) {
    public String missed() {
      return column + " = 0";
    }
  }

  // A plan that version 1 of the work schema stored lacks these.
  public Transform {
    lookups = Objects.requireNonNullElse(lookups, List.of());
    carried = Objects.requireNonNullElse(carried, List.of());
    orderedAsText = Objects.requireNonNullElse(orderedAsText, List.of());
  }

  public List<Awaited> awaited() {
    return lookups.stream().flatMap(lookup -> Stream.ofNullable(lookup.awaited())).toList();
  }

  /** That a mapped row has a placeholder in one of these target columns. */
  public String hasPlaceholder(Collection<String> columns) {
    return Sql.or(
        awaited().stream()
            .filter(lookup -> columns.stream().anyMatch(lookup.drawn()::containsKey))
            .map(Awaited::awaits)
            .toList());
  }

  /** Whether mapped rows have {@link MappedColumn#OMITTED}. */
  public boolean omits() {
    return filled.stream().anyMatch(column -> column.omission() != MappedColumn.Omission.NEVER);
  }

  /** The columns of a mapped row that say what it writes. */
  public List<String> written() {
    return Stream.concat(
            filled.stream().map(MappedColumn::value),
            omits() ? Stream.of(MappedColumn.OMITTED) : Stream.of())
        .toList();
  }

  public Optional<MappedColumn> find(String column) {
    return filled.stream().filter(candidate -> candidate.name().equals(column)).findFirst();
  }

  /** That a mapped row's line could not be split into its fields. */
  public String isMalformed() {
    return rules.get(0).isMarked();
  }

  /** Whether a flow's nodes may send it bad rows, which then count as {@link #isMalformed}. */
  public boolean takesBadRows() {
    return rules.get(0).kind() == Rule.Kind.NODE;
  }

  /** That none of these target columns is spoiled. */
  public String canJudge(Collection<String> columns) {
    return Sql.not(
        Sql.or(
            columns.stream()
                .flatMap(column -> find(column).stream())
                .map(MappedColumn::isSpoiled)
                .toList()));
  }
}
