package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is told what, from {@code alerts} or {@code lineage} in {@code sluice.yaml}.
 *
 * @param mappings empty means all
 */
public record Destination(
    String name,
    Channel channel,
    Set<Occasion> on,
    List<String> mappings,
    @Nullable Duration openFor,
    @Nullable Duration noSuccessFor) {
  /** No alert can have this name. */
  public static final String LINEAGE = "(lineage)";

  /** What a run can give cause to tell. */
  public enum Occasion implements Keyword {
    FAILED,
    REJECTED,
    ABORTED
  }

  /** The way there. Its parts are secrets, so none is printed. */
  public sealed interface Channel {}

  public record Webhook(URI url, @Nullable String secret) implements Channel {
    @Override
    public String toString() {
      return "webhook";
    }
  }

  public record Mail(
      URI server, String from, List<String> to, @Nullable String user, @Nullable String password)
      implements Channel {
    @Override
    public String toString() {
      return "mail";
    }
  }

  public record OpenLineage(URI url, @Nullable String token, String namespace) implements Channel {
    @Override
    public String toString() {
      return "OpenLineage";
    }
  }

  public boolean covers(String mapping) {
    return mappings.isEmpty() || mappings.contains(mapping);
  }
}
