package io.sluice.core.run;

import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The mappings that runs started with. Every job needs one, so the last few stay parsed. */
public final class RunMappings {
  private static final int MOST_KEPT = 64;
  private static final Map<List<String>, Mapping> PARSED = new ConcurrentHashMap<>();

  private RunMappings() {}

  public static Mapping of(RunDefinition run) {
    if (PARSED.size() > MOST_KEPT) {
      PARSED.clear();
    }
    return PARSED.computeIfAbsent(
        List.of(run.mapping(), run.mappingText()),
        key -> MappingReader.reread(run.mapping(), run.mappingText()));
  }
}
