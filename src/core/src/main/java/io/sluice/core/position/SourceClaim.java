package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.input.MarkedSource;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.step.Execution;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the state that a run's provided source goes on from, as {@link Claiming} does for others.
 */
final class SourceClaim {
  static final String START_ANEW =
      "so its position says nothing about these rows. Undo that, or run once with --full, which reads all rows: first remove those that the target must not get twice";

  private final Session session;
  private final ProvidedSource source;
  private final List<SourceState> own;
  private final Map<String, String> parameters;
  private final @Nullable String target;
  private final @Nullable List<String> per;

  SourceClaim(Session session, Execution execution, ProvidedSource source, List<SourceState> all) {
    boolean isMark = source.kind() instanceof MarkedSource;
    this.session = session;
    this.source = source;
    this.own =
        all.stream().filter(state -> state.definition().equals(source.definition())).toList();
    this.target = isMark ? execution.step().target() : null;
    this.per = isMark ? source.source().per() : null;
    this.parameters =
        isMark
            ? Basis.parametersOf(execution.mapping(), execution.step(), execution.run(), per)
            : source.parameters();
  }

  /** Its state, which is a new one if it has not moved yet. */
  SourceState state() {
    return own.stream()
        .filter(state -> state.hasMoved() && hasTheseValues(state) && obstacle(state).isEmpty())
        .findFirst()
        .orElse(new SourceState(source.definition(), parameters, target, null, 0, null, null));
  }

  /** Whether a state is what a run like this one has left, which moved nothing. */
  boolean isUnused(SourceState state) {
    return own.contains(state) && !state.hasMoved() && hasTheseValues(state);
  }

  /** Why a state keeps any run from going on that is not {@code --full}, which replaces it. */
  Optional<String> obstacle(SourceState state) {
    if (target == null || !own.contains(state)) {
      return Optional.empty();
    }
    if (state.target() != null && !isSameTable(state.target(), target)) {
      return changed("the target, which was %s, has changed".formatted(state.target()));
    }
    if (per == null) {
      return hasTheseValues(state) ? Optional.empty() : Optional.of(otherValues(state));
    }
    if (!state.parameters().keySet().containsAll(per)) {
      return changed("the set of parameters that choose the rows has changed");
    }
    return hasTheseValues(state)
            && own.stream().filter(other -> other.hasMoved() && hasTheseValues(other)).count() > 1
        ? changed("'per' no longer keeps apart what it did")
        : Optional.empty();
  }

  private boolean hasTheseValues(SourceState state) {
    return per == null
        ? state.parameters().equals(parameters)
        : per.stream().noneMatch(name -> differs(state, name));
  }

  private boolean differs(SourceState state, String name) {
    return !Objects.equals(state.parameters().get(name), parameters.get(name));
  }

  private boolean isSameTable(String one, String other) {
    return one.equals(other)
        || Claiming.resolve(session, one)
            .filter(name -> Claiming.resolve(session, other).equals(Optional.of(name)))
            .isPresent();
  }

  private Optional<String> changed(String what) {
    return Optional.of("%s: %s, %s".formatted(source.name(), what, START_ANEW));
  }

  private String otherValues(SourceState state) {
    Set<String> differing = new TreeSet<>(parameters.keySet());
    differing.removeIf(name -> !differs(state, name));
    return differing.isEmpty()
        ? changed("the set of parameters that choose the rows has changed").orElseThrow()
        : "%s: the last run had %s, and this one has %s, so rows could be passed over or load twice. Add 'per: %s' under 'watermark' to keep track of each value apart, or 'per: []' if all values share their rows. --full starts anew"
            .formatted(
                source.name(), Basis.shown(state.parameters()), Basis.shown(parameters), differing);
  }
}
