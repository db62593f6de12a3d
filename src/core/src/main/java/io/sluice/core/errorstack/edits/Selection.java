package io.sluice.core.errorstack.edits;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.flow.Flows;
import io.sluice.core.plan.Rule;
import io.sluice.spi.yaml.Suggestions;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a mapping's error stacks are meant. A row must meet every part that is given.
 *
 * @param ids empty means any
 * @param run the run that stored the row or last judged it
 * @param check the name of a check that refused it
 * @param kind the kind of that check, or of any check that refused it
 * @param where values by input column; null stands for null or the empty string
 * @param withMalformed false leaves out the rows that are or just were malformed
 */
public record Selection(
    Set<ErrorState> states,
    List<Long> ids,
    @Nullable String step,
    @Nullable String run,
    @Nullable String check,
    @Nullable String kind,
    Map<String, @Nullable String> where,
    boolean withMalformed) {

  public static final Set<ErrorState> OPEN_STATES = Set.of(ErrorState.REJECTED, ErrorState.HELD);

  /** Every open row. */
  public static final Selection OPEN =
      new Selection(OPEN_STATES, List.of(), null, null, null, null, Map.of());

  /** Those, and the findings of checks: what is listed unless another state is asked for. */
  public static final Set<ErrorState> LISTED_STATES =
      Set.of(ErrorState.REJECTED, ErrorState.HELD, ErrorState.FOUND);

  private static final List<String> KINDS =
      Stream.of(Rule.Kind.values())
          .filter(kind -> kind != Rule.Kind.NODE)
          .map(Rule.Kind::keyword)
          .toList();

  public Selection {
    states = Set.copyOf(states);
    ids = ids.stream().distinct().sorted().toList();
    where = Collections.unmodifiableMap(new LinkedHashMap<>(where));
    if (kind != null && !KINDS.contains(kind) && !Flows.isKindOfFault(kind)) {
      throw SluiceException.invalid(
          "'%s' is not a kind of reason. %s".formatted(kind, Suggestions.suggest(kind, KINDS)));
    }
  }

  public Selection(
      Set<ErrorState> states,
      List<Long> ids,
      @Nullable String step,
      @Nullable String run,
      @Nullable String check,
      @Nullable String kind,
      Map<String, @Nullable String> where) {
    this(states, ids, step, run, check, kind, where, true);
  }

  Selection withoutMalformed() {
    return new Selection(states, ids, step, run, check, kind, where, false);
  }

  /** The rows with these ids, whatever their state. */
  public static Selection ofIds(List<Long> ids) {
    return new Selection(EnumSet.allOf(ErrorState.class), ids, null, null, null, null, Map.of());
  }

  /**
   * Reads the name of a state, {@code open}, {@code closed} or {@code all}. With no name, the open
   * rows and the findings are meant, and for a run also the rows that it traced.
   */
  public static Set<ErrorState> states(@Nullable String name, @Nullable String run) {
    if (name == null) {
      return run == null
          ? LISTED_STATES
          : Set.of(ErrorState.REJECTED, ErrorState.HELD, ErrorState.FOUND, ErrorState.TRACED);
    }
    Map<String, Set<ErrorState>> known = new LinkedHashMap<>();
    known.put("open", OPEN_STATES);
    known.put("closed", Set.of(ErrorState.RESOLVED, ErrorState.SUPERSEDED, ErrorState.DISCARDED));
    known.put("all", EnumSet.allOf(ErrorState.class));
    for (ErrorState state : ErrorState.values()) {
      known.put(state.label(), Set.of(state));
    }
    Set<ErrorState> states = known.get(name);
    if (states == null) {
      throw SluiceException.invalid(
          "'%s' is not a state. %s".formatted(name, Suggestions.suggest(name, known.keySet())));
    }
    return states;
  }

  /** As {@link #states}, where no name means the open rows alone. */
  public static Set<ErrorState> statesToEdit(@Nullable String name) {
    return name == null ? OPEN_STATES : states(name, null);
  }

  /** Reads a row's id as a user typed it. */
  public static long id(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw SluiceException.invalid(
          "'%s' is not the id of a row. `sluice errors list` shows the ids".formatted(text));
    }
    return Long.parseLong(text);
  }

  /** Reads {@code column=value} pairs, in which no value stands for null. */
  public static Map<String, @Nullable String> pairs(List<String> pairs) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw SluiceException.invalid("'%s' must have the form column=value".formatted(pair));
      }
      String column = pair.substring(0, equals);
      if (Columns.find(values.keySet(), column).isPresent()) {
        throw SluiceException.invalid("The column '%s' is given twice".formatted(column));
      }
      values.put(column, equals + 1 == pair.length() ? null : pair.substring(equals + 1));
    }
    return values;
  }

  public boolean namesOneRow() {
    return ids.size() == 1;
  }

  /** Whether anything besides the state narrows it. */
  public boolean isNarrowed() {
    return !equals(new Selection(states, List.of(), null, null, null, null, Map.of()));
  }

  boolean matches(ErrorRow row) {
    return states.contains(row.state())
        && (step == null || step.equals(row.step()))
        && (run == null || run.equals(row.run()) || run.equals(row.lastRun()))
        && matches(row.reasons())
        && (withMalformed || !HiddenColumns.wasMalformed(row.malformed(), row.reasons()))
        && Columns.match(row.values(), where);
  }

  private boolean matches(List<Reason> reasons) {
    return (check == null && kind == null) || reasons.stream().anyMatch(this::matches);
  }

  private boolean matches(Reason reason) {
    return (check == null || check.equals(reason.check()))
        && (kind == null || kind.equals(reason.kind()));
  }
}
