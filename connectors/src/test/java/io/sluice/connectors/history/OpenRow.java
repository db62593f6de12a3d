package io.sluice.connectors.history;

import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * An open row of the model's error stack.
 *
 * @param key the one that it had when a step last looked
 * @param rekeyed whether that is no longer the one that it arrived with
 */
record OpenRow(
    int id,
    Arrival arrival,
    String state,
    Set<String> kinds,
    @Nullable Integer key,
    boolean rekeyed) {
  Row values() {
    return arrival.values();
  }

  OpenRow with(Arrival fixed) {
    return new OpenRow(id, fixed, state, kinds, key, rekeyed);
  }

  OpenRow withKey(@Nullable Integer now) {
    return new OpenRow(id, arrival, state, kinds, now, rekeyed || !Objects.equals(key, now));
  }

  OpenRow judged(String newState, Set<String> newKinds) {
    return new OpenRow(id, arrival, newState, newKinds, key, rekeyed);
  }

  static String describe(String state, Row values, Collection<String> kinds) {
    return state + " " + values + " " + new TreeSet<>(kinds);
  }

  @Override
  public String toString() {
    return describe(state, values(), kinds);
  }
}
