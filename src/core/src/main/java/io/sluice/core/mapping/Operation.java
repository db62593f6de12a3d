package io.sluice.core.mapping;

import io.sluice.core.sql.Lexicon;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a flow node does, as far as that can be told without a database. */
public interface Operation {

  /** Where rows get an order that the user chose, so that "last" has a meaning. */
  enum Order {
    OWN,
    INPUT,
    NONE
  }

  /** A column of numbers that go on from run to run. */
  record Counter(String column, long start) {}

  /** What it reads from outside the flow. */
  default Optional<Source> reads() {
    return Optional.empty();
  }

  /** The columns of what it {@link #reads} that may come and go. */
  default List<String> optional() {
    return List.of();
  }

  /** The tables of the target's database in which it looks rows up. */
  default List<String> looksUp() {
    return List.of();
  }

  /** The names of its outputs, where it has several. */
  default List<String> groups() {
    return List.of();
  }

  /** The columns that it works out, each with its SQL expression. */
  default Map<String, String> computed() {
    return Map.of();
  }

  /** The SQL conditions by which it picks rows. */
  default Collection<String> conditions() {
    return List.of();
  }

  /** Its SQL expressions and conditions over the input's rows. */
  default List<String> expressions() {
    return Stream.concat(computed().values().stream(), conditions().stream()).toList();
  }

  /** The SQL, and the names, that its output's values are made of. */
  default Collection<String> ingredients() {
    return computed().values();
  }

  /** All the SQL in which it may use a parameter. */
  default Collection<String> sqlWithParameters() {
    return expressions();
  }

  /** Whether it may use a parameter that its SQL does not name. */
  default boolean seesAllParameters() {
    return false;
  }

  /** Whether its output over some files is other than a part of its output over more of them. */
  default boolean combinesRows() {
    return false;
  }

  default Optional<Counter> counter() {
    return Optional.empty();
  }

  /** Its label whatever its inputs'; empty where it follows them. */
  default Optional<Repeatability> repeatability(String node) {
    return Optional.empty();
  }

  /**
   * Where its rows get their order.
   *
   * @param lexicon null before the database is known, when SQL gets the benefit of the doubt
   */
  default Order order(@Nullable Lexicon lexicon) {
    return Order.INPUT;
  }
}
