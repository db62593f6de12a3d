package io.sluice.connectors.tree;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Suggests a value for {@code rows}, from the start of a document. */
final class RowsHint {
  private static final int ELEMENTS_LOOKED_AT = 10_000;

  private record Open(String path, Set<String> children) {}

  private RowsHint() {}

  /** Of the outermost paths that repeat, the most frequent; failing that, the document's own. */
  static String of(Document document) throws IOException {
    String best = "/";
    int bestDepth = Integer.MAX_VALUE;
    Map<String, Integer> counts = new HashMap<>();
    Deque<Open> open = new ArrayDeque<>();
    open.push(new Open("", new HashSet<>()));
    try (TreeCursor cursor = document.open(null)) {
      for (int met = 0; met < ELEMENTS_LOOKED_AT && !open.isEmpty(); met++) {
        if (!cursor.nextChild()) {
          open.pop();
          continue;
        }
        String name = cursor.name();
        Open parent = open.element();
        String path = name.isEmpty() ? parent.path() : parent.path() + "/" + name;
        boolean repeats = !parent.children().add(name) || cursor.kind() == TreeCursor.Kind.ARRAY;
        boolean isCommoner = counts.merge(path, 1, Integer::sum) > counts.getOrDefault(best, 0);
        boolean isBetter = open.size() < bestDepth || (open.size() == bestDepth && isCommoner);
        if (!path.isEmpty() && ((repeats && isBetter) || met == 0)) {
          best = path;
          bestDepth = repeats ? open.size() : bestDepth;
        }
        open.push(new Open(path, new HashSet<>()));
      }
    }
    return best;
  }
}
