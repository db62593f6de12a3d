package io.sluice.connectors.tree;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Suggests a value for {@code rows}, from the start of a document. */
final class RowsHint {
  private static final int ELEMENTS_LOOKED_AT = 10_000;

  private record Open(String path, Set<String> children) {}

  private RowsHint() {}

  /** The outermost path that repeats; failing that, the document's own. */
  static String of(Document document) throws IOException {
    String best = "/";
    int bestDepth = Integer.MAX_VALUE;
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
        if (!path.isEmpty() && ((repeats && open.size() < bestDepth) || met == 0)) {
          best = path;
          bestDepth = repeats ? open.size() : bestDepth;
        }
        open.push(new Open(path, new HashSet<>()));
      }
    }
    return best;
  }
}
