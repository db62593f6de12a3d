package io.sluice.spi.yaml;

import io.sluice.core.SluiceException;
import java.util.Map;

/**
 * Where something was written.
 *
 * @param file relative to the project folder
 * @param line counted from 1; 0 where it was written in no file
 * @param children by key (a {@code String}) or by list index (an {@code Integer})
 */
public record Origin(String file, int line, Map<Object, Origin> children) {
  public Origin {
    children = Map.copyOf(children);
  }

  public Origin(String file, int line) {
    this(file, line, Map.of());
  }

  /** Follows keys and list indexes as far as they were written: {@code at("errors", "max")}. */
  public Origin at(Object... keysOrIndexes) {
    Origin nearest = this;
    for (Object keyOrIndex : keysOrIndexes) {
      Origin child = nearest.children.get(keyOrIndex);
      if (child == null) {
        break;
      }
      nearest = child;
    }
    return nearest;
  }

  /** The fault, with file and line before its message. */
  public SluiceException invalid(String message) {
    return SluiceException.invalid(this + ": " + message);
  }

  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line;
  }
}
