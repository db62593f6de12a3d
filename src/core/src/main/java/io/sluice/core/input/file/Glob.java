package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Walks a server's folders along a glob, and enters no others.
 *
 * @param leftOut a folder that is not entered, with its slash
 */
record Glob(String text, @Nullable String leftOut) {
  private static final int MOST_FILES = 100_000;
  private static final int DEEPEST = 100;

  /** The matching files in name order. */
  List<Entry> in(FileStore store) {
    Map<String, Entry> found = new TreeMap<>();
    String glob = text.replaceFirst("^\\./", "");
    try {
      walk(
          store,
          glob.startsWith("/") ? "/" : "",
          List.of(glob.replaceFirst("^/", "").split("/+", -1)),
          found);
    } catch (PatternSyntaxException e) {
      throw SourceFiles.invalid(text, e);
    }
    return List.copyOf(found.values());
  }

  private void walk(
      FileStore store, String folder, List<String> segments, Map<String, Entry> found) {
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (!SourceFiles.isPattern(segment)) {
      String path = FileStore.join(folder, segment);
      if (rest.isEmpty()) {
        store.find(path).ifPresent(file -> found.put(path, file));
      } else {
        walk(store, path, rest, found);
      }
      return;
    }
    boolean anyDepth = segment.startsWith("**");
    if (anyDepth) {
      walk(store, folder, SourceFiles.atThisDepth(segments), found);
    }
    Predicate<String> matches = SourceFiles.matcher(anyDepth ? "*" : segment);
    boolean seeksFolders = anyDepth || !rest.isEmpty();
    List<String> folders = new ArrayList<>();
    store.list(
        folder,
        entry -> {
          if (entry.isFolder() == seeksFolders && matches.test(entry.name())) {
            if (!seeksFolders) {
              found.put(entry.path(), entry);
            } else if (!(entry.path() + "/").equals(leftOut)) {
              folders.add(entry.path());
            }
            if (found.size() + folders.size() > MOST_FILES
                || entry.path().split("/", -1).length > DEEPEST) {
              throw SluiceException.failed(
                  text
                      + " matches more than 100,000 files, or reaches deeper than 100 folders. Narrow it, or archive old files.");
            }
          }
        });
    folders.forEach(child -> walk(store, child, anyDepth ? segments : rest, found));
  }
}
