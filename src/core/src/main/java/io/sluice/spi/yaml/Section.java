package io.sluice.spi.yaml;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A YAML map with a fixed set of keys. A key whose value is null counts as left out. */
public final class Section {
  public static final Section EMPTY =
      new Section(Value.map("", new Origin("", 0), Map.of()), List.of());

  private final Value value;

  public Section(Value value, List<String> valid) {
    this.value = value;
    if (!value.isMap()) {
      throw value.invalid(
          "must be a map of keys and values. Its keys: " + String.join(", ", valid) + ".");
    }
    value
        .entries()
        .forEach(
            (key, entry) -> {
              if (!valid.contains(key)) {
                throw entry
                    .origin()
                    .invalid("Unknown key '" + key + "'. " + Suggestions.suggest(key, valid));
              }
            });
  }

  public Origin origin() {
    return value.origin();
  }

  /** The keys that are given, in their order. */
  public List<String> keys() {
    return value.entries().keySet().stream().filter(this::has).toList();
  }

  /** The section without all other keys. */
  public Section only(Collection<String> keys) {
    Map<String, Value> kept = new LinkedHashMap<>(value.entries());
    kept.keySet().retainAll(keys);
    return new Section(Value.map(value.key(), origin(), kept), List.copyOf(kept.keySet()));
  }

  public boolean has(String key) {
    return find(key).isPresent();
  }

  public Optional<Value> find(String key) {
    return written(key).filter(entry -> !entry.isNull());
  }

  /** Also when the value is null. */
  public Optional<Value> written(String key) {
    return Optional.ofNullable(value.entries().get(key));
  }

  public Value required(String key) {
    return find(key)
        .orElseThrow(
            () -> origin().at(key).invalid("'" + key + "' is missing" + place() + ". Add it."));
  }

  public <T> @Nullable T optional(String key, Function<Value, T> reader) {
    return find(key).map(reader).orElse(null);
  }

  public <T> T or(String key, Function<Value, T> reader, T fallback) {
    return find(key).map(reader).orElse(fallback);
  }

  public boolean flag(String key) {
    return or(key, Value::flag, false);
  }

  public <E extends Enum<E> & Keyword> E keyword(String key, E fallback) {
    return or(key, entry -> entry.keyword(fallback.getDeclaringClass()), fallback);
  }

  /** The one of {@code kinds} that is given. */
  public String oneOf(List<String> kinds) {
    List<String> given = kinds.stream().filter(this::has).toList();
    if (given.isEmpty()) {
      throw origin()
          .invalid(
              "One of these keys is missing"
                  + place()
                  + ": "
                  + String.join(", ", kinds)
                  + ". Add one.");
    }
    if (given.size() > 1) {
      throw origin()
          .at(given.get(1))
          .invalid(
              "'%s' and '%s' cannot be given together. Keep one."
                  .formatted(given.get(0), given.get(1)));
    }
    return given.get(0);
  }

  /** Refuses any of {@code keys}, which mean nothing for {@code subject}. */
  public void refuse(Collection<String> keys, String subject) {
    for (String key : keys) {
      if (has(key)) {
        throw required(key).invalid("does not apply to " + subject + ". Remove it.");
      }
    }
  }

  /** Refuses every key but {@code keys}. */
  public void allowOnly(Collection<String> keys, String subject) {
    refuse(value.entries().keySet().stream().filter(key -> !keys.contains(key)).toList(), subject);
  }

  /** Sections are equal if they say the same, wherever they were written. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Section section && toString().equals(section.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return value.content().toString();
  }

  private String place() {
    return value.key().isEmpty() ? "" : " under '" + value.key() + "'";
  }
}
