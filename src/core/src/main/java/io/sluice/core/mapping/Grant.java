package io.sluice.core.mapping;

import java.util.Map;
import java.util.Optional;

/** The roles of one user or group, by mapping. */
public record Grant(Map<String, Role> roles) {
  /** In a mapping's place, stands for all that are not named. */
  public static final String OTHERS = "*";

  public static final Grant EVERYTHING = new Grant(Map.of(OTHERS, Role.OPERATOR));

  public Grant {
    roles = Map.copyOf(roles);
  }

  public Optional<Role> on(String mapping) {
    return Optional.ofNullable(roles.getOrDefault(mapping, roles.get(OTHERS)));
  }
}
