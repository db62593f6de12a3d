package io.sluice.spi.source;

import io.sluice.core.SluiceException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How to reach something that is no database. The URL and the options may hold secrets.
 *
 * @param options by key; the entries of a map go by {@code key.entry}
 * @param timeout how long it may stay silent
 * @param poll how often a trigger looks at it
 */
public record ServiceSettings(
    String name,
    ServiceKind kind,
    String url,
    Map<String, String> options,
    Duration timeout,
    Duration poll) {
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)pass|secret|token|access_key");

  public ServiceSettings {
    options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
  }

  public Optional<String> find(String key) {
    return Optional.ofNullable(options.get(key));
  }

  /** An option that its kind requires. */
  public String get(String key) {
    return find(key).orElseThrow();
  }

  /** The entries of an option that is a map. */
  public Map<String, String> entries(String key) {
    Map<String, String> entries = new LinkedHashMap<>();
    options.forEach(
        (name, value) -> {
          if (name.startsWith(key + ".")) {
            entries.put(name.substring(key.length() + 1), value);
          }
        });
    return entries;
  }

  /**
   * A fault of this connection. It has no cause, and its secrets are struck out, since libraries
   * quote what they were given.
   */
  public SluiceException fault(SluiceException.Kind kind, String message) {
    String safe = message.replaceAll("(?i)((?:password|secret|token)\\w*=)[^&;\\s]+", "$1***");
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (SECRET_KEY.matcher(option.getKey()).find() && !option.getValue().isBlank()) {
        safe = safe.replace(option.getValue(), "***");
      }
    }
    return new SluiceException(kind, "Connection '%s': %s".formatted(name, safe), null);
  }

  @Override
  public String toString() {
    return "connection '" + name + "'";
  }
}
