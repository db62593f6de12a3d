package io.sluice.connectors.history;

import java.util.Set;

/** A choice that holds for a whole history. With none, a file goes through control_append. */
enum Option {
  INCREMENTAL,
  /** The target has no primary key. */
  KEYLESS,
  TABLE_SOURCE,
  ORDER_BY,
  CLEAR_TARGET,
  ALLOW_EMPTY,
  DUPLICATES_LAST,
  SEMANTIC_KEY,
  /** The id is looked up in a table of names, which grows. */
  LOOKUP,
  /** The parameter fills a column. The lookup sees only the names that have begun by that day. */
  DAY,
  /** Leaves out the rows whose op is F, and those whose op is F and the day, where it may. */
  FILTER,
  /** Deletes the keys of rows whose op is D. */
  DELETE_WHEN,
  DELETE_MISSING,
  /** Limits delete_missing to the day. */
  SLICE,
  /** Lifts max_delete from its default of half the target. */
  DELETE_ANY_NUMBER,
  RESUME;

  /** Whether a mapping with these options is valid, and each of them has a meaning in it. */
  static boolean valid(Set<Option> options) {
    return options.stream().allMatch(option -> option.fits(options));
  }

  /** A filter may use a parameter only where delete_missing has a slice. */
  static boolean filtersByDay(Set<Option> options) {
    return options.contains(DAY) && options.contains(DELETE_MISSING) == options.contains(SLICE);
  }

  private boolean fits(Set<Option> others) {
    boolean incremental = others.contains(INCREMENTAL);
    boolean ordered = others.contains(ORDER_BY) || !others.contains(TABLE_SOURCE);
    return switch (this) {
      case KEYLESS -> !incremental;
      case CLEAR_TARGET -> !incremental && !others.contains(RESUME);
      case ALLOW_EMPTY -> others.contains(CLEAR_TARGET);
      case DUPLICATES_LAST ->
          ordered && !others.contains(KEYLESS) && !others.contains(SEMANTIC_KEY);
      case SEMANTIC_KEY -> incremental && ordered;
      case DELETE_WHEN, DELETE_MISSING -> incremental;
      case SLICE -> others.contains(DELETE_MISSING) && others.contains(DAY);
      case LOOKUP -> !others.contains(KEYLESS);
      case DELETE_ANY_NUMBER -> others.contains(DELETE_MISSING);
      case INCREMENTAL, TABLE_SOURCE, ORDER_BY, DAY, FILTER, RESUME -> true;
    };
  }
}
