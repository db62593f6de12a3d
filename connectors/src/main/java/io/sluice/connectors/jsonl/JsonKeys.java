package io.sluice.connectors.jsonl;

import io.sluice.connectors.jsonl.JsonLines.Member;
import io.sluice.core.input.values.InputNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gathers a file's keys into columns. Spellings of one name are one column, unless a line has both.
 */
final class JsonKeys {
  private final Map<String, String> bareByKey = new LinkedHashMap<>();
  private final Set<String> bareNames = new HashSet<>();

  /** The bare names that several keys have, and those among them that are several columns. */
  private final Set<String> shared = new HashSet<>();

  private final Set<String> keptApart = new HashSet<>();

  void add(List<Member> line) {
    for (Member member : line) {
      if (!bareByKey.containsKey(member.key())) {
        String bare = InputNames.bare(member.key());
        bareByKey.put(member.key(), bare);
        if (!bareNames.add(bare)) {
          shared.add(bare);
        }
      }
    }
    if (shared.size() > keptApart.size()) {
      Map<String, String> seen = new HashMap<>();
      for (Member member : line) {
        String bare = Objects.requireNonNull(bareByKey.get(member.key()));
        if (!seen.computeIfAbsent(bare, first -> member.key()).equals(member.key())) {
          keptApart.add(bare);
        }
      }
    }
  }

  int size() {
    return bareByKey.size();
  }

  /** The field of each key. The columns' names are added to {@code names}. */
  Map<String, Integer> fields(List<String> names) {
    Map<List<String>, Integer> fieldsByName = new HashMap<>();
    Map<String, Integer> fieldsByKey = new HashMap<>();
    bareByKey.forEach(
        (key, bare) -> {
          List<String> name = List.of(bare, keptApart.contains(bare) ? InputNames.normal(key) : "");
          if (fieldsByName.putIfAbsent(name, names.size()) == null) {
            names.add(key.strip());
          }
          fieldsByKey.put(key, fieldsByName.get(name));
        });
    return fieldsByKey;
  }
}
