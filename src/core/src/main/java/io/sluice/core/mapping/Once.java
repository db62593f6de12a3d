package io.sluice.core.mapping;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a step reads only once, because it says so or a file trigger implies it.
 *
 * @param files its own source, or nodes of its flow
 * @param per the parameters for whose values files are remembered apart; null unless stated
 */
public record Once(Set<Source.File> files, @Nullable List<String> per) {
  public Once {
    files = Set.copyOf(files);
  }
}
