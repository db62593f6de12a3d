package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.Mapping;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The {@code sequence} nodes of a mapping, beside the next values that are stored for it. */
final class Sequences {
  private final Session session;
  private final String storedAs;
  private final Map<String, Long> starts = new TreeMap<>();
  private final Map<String, Long> stored = new TreeMap<>();

  Sequences(Session session, String storedAs, Mapping mapping) {
    this.session = session;
    this.storedAs = storedAs;
    mapping
        .flow()
        .forEach(
            (name, node) ->
                node.operation().counter().ifPresent(counter -> starts.put(name, counter.start())));
    if (!starts.isEmpty()) {
      session.forEach(
          "select node, next_value from %s where mapping = ?".formatted(table()),
          row -> stored.put(row.getString(1), row.getLong(2)),
          storedAs);
    }
  }

  /** The nodes that have given no value under their name. */
  List<String> unused() {
    return starts.keySet().stream().filter(node -> !stored.containsKey(node)).toList();
  }

  /** The next values of those that have left the mapping. */
  Map<String, Long> vanished() {
    Map<String, Long> vanished = new TreeMap<>(stored);
    vanished.keySet().removeAll(starts.keySet());
    return vanished;
  }

  boolean wouldRepeat(String node, long givenBelow) {
    return starts.getOrDefault(node, givenBelow) < givenBelow;
  }

  /** Whether the mapping has such a node, and values were given under the stored name. */
  boolean haveGivenValues() {
    return !stored.isEmpty();
  }

  void move(String from, String to) {
    session.dialect().locks().lock(session, "flow sequence " + storedAs + " " + from);
    session.execute(
        "update %s set node = ? where mapping = ? and node = ?".formatted(table()),
        to,
        storedAs,
        from);
  }

  private String table() {
    return session.database().work("flow_sequences");
  }
}
