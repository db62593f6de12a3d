package io.sluice.connectors.duckdb;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The memory of one database, which all its connections share. DuckDB fills its limit before it
 * spills to disk, so Sluice starts low. But DuckDB works on 2,048 rows at a time and cannot spill
 * those, so once large rows have exhausted the limit it is lifted.
 */
final class MemoryLimit {
  private static final Map<String, MemoryLimit> BY_FILE = new ConcurrentHashMap<>();
  private static final long USUAL_BYTES = 2_000_000_000L;

  private volatile boolean chosenByUser;
  private volatile long bytes = USUAL_BYTES;

  static MemoryLimit of(String file) {
    return BY_FILE.computeIfAbsent(file, key -> new MemoryLimit());
  }

  /** What a new connection runs, given the options in its url. */
  Optional<String> settingFor(String options) {
    chosenByUser = options.contains("memory_limit");
    return setting();
  }

  /** What a connection runs that may have been opened before the limit was lifted. */
  Optional<String> liftedSetting() {
    return bytes == USUAL_BYTES ? Optional.empty() : setting();
  }

  /** To three quarters of the machine's memory, or the container's. */
  void lift() {
    long total =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    bytes = Math.max(USUAL_BYTES, total / 4 * 3);
  }

  private Optional<String> setting() {
    return chosenByUser ? Optional.empty() : Optional.of("set memory_limit = '" + bytes + "B'");
  }
}
