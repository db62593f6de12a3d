package io.sluice.spi.yaml;

import java.util.Locale;

/** An enum whose constants are written in lower case in a mapping. */
public interface Keyword {
  String name();

  /** The spelling in a mapping, such as {@code incremental_update}. */
  default String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
