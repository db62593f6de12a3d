package io.sluice.core.mapping;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.spi.yaml.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * How a load step's rows reach its target, as far as that shows without a database. Each strategy
 * is a package under {@code target}.
 */
public interface Strategy {
  /** Reads one strategy from a step. Found through {@link ServiceLoader}. */
  interface Reader {
    /** The spelling in a mapping, such as {@code incremental_update}. */
    String keyword();

    /** The keys of a step that only this strategy has. */
    default List<String> keys() {
      return List.of();
    }

    Strategy read(Section step);
  }

  /** Collects the faults of a step. */
  interface Faults {
    /** {@code path} leads to the key that is at fault. */
    void refuse(boolean broken, String message, Object... path);
  }

  /**
   * When a row's values began to hold.
   *
   * @param column the target's, as typed; it joins the key
   * @param expression what fills it
   */
  record Time(String column, String expression) {}

  String keyword();

  /** Refuses the options that this strategy has no use for. */
  void check(LoadStep step, Faults faults);

  /** Whether a row takes the place of the target's row with its key. */
  boolean matchesByKey();

  /** Whether a row that is loaded twice may then be in the target twice. */
  default boolean doublesRepeatedRows() {
    return !matchesByKey();
  }

  /** Whether bad rows are stored to be fixed, while the others load. */
  default boolean hasErrorStack() {
    return true;
  }

  /** Present where rows with one key and different times are different rows. */
  default Optional<Time> time() {
    return Optional.empty();
  }

  /**
   * Where there is a {@link #time}: what a version without an end has in the columns that say so,
   * as SQL by their names.
   */
  default Map<String, String> openEnd(Conversions conversions, TableShape target) {
    return Map.of();
  }

  /**
   * The table against which a step's rows are planned and checked. It refuses one that is unfit.
   */
  default TableShape asRowsSeeIt(Session session, LoadStep step, TableShape target) {
    return target;
  }

  /**
   * The columns that a new table needs besides those that rows fill, given the type of its time.
   */
  default List<Column> ownColumns(SqlType time, SqlType flag) {
    return List.of();
  }
}
