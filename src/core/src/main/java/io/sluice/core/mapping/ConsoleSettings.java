package io.sluice.core.mapping;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who may use the console, and under which names it is reached.
 *
 * @param users passwords, or their bcrypt hashes, by user; empty means that there is no login
 * @param hosts the host names in its address, besides those of this machine's loopback
 * @param url its address in the links of user tasks, with a slash at the end
 */
public record ConsoleSettings(Map<String, String> users, List<String> hosts, @Nullable String url) {
  public static final ConsoleSettings NONE = new ConsoleSettings(Map.of(), List.of(), null);

  public ConsoleSettings {
    users = Copies.ordered(users);
    hosts = List.copyOf(hosts);
  }

  public boolean hasLogin() {
    return !users.isEmpty();
  }

  /** Leaves out the passwords. */
  @Override
  public String toString() {
    return "ConsoleSettings[users=%s, hosts=%s]".formatted(users.keySet(), hosts);
  }
}
