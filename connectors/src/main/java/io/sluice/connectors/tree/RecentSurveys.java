package io.sluice.connectors.tree;

import io.sluice.spi.source.FileContent;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The surveys of the last large files. A run checks its mapping first, and would read each twice.
 */
final class RecentSurveys {
  private static final int KEPT = 32;
  private static final long LARGE_BYTES = 1_000_000;

  private final Map<Key, Survey.Findings> known = new LinkedHashMap<>();

  /** A local file is equal to another only with the same stamp, which any write to it changes. */
  private record Key(Document document, TreeQuery query) {}

  Survey.Findings of(Document document, TreeQuery query) throws IOException {
    SourceFile file = document.file();
    if (!(file.content() instanceof FileContent.Local) || file.stamp().size() < LARGE_BYTES) {
      return Survey.of(document, query, Long.MAX_VALUE);
    }
    Key key = new Key(document, query);
    Survey.Findings findings;
    synchronized (known) {
      findings = known.get(key);
    }
    if (findings == null) {
      findings = Survey.of(document, query, Long.MAX_VALUE);
      synchronized (known) {
        known.put(key, findings);
        if (known.size() > KEPT) {
          known.remove(known.keySet().iterator().next());
        }
      }
    }
    return findings;
  }
}
