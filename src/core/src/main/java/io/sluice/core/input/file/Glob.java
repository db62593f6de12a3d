package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Walks the folders of this machine or of a server along a glob, and enters no others.
 *
 * @param leftOut a folder that is not entered, with its slash
 */
record Glob(String text, @Nullable String leftOut, int mostFiles) {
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
      throw SluiceException.invalid(
          "'" + text + "' is not a valid glob for `file`: " + e.getDescription());
    }
    return List.copyOf(found.values());
  }

  private void walk(
      FileStore store, String folder, List<String> segments, Map<String, Entry> found) {
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (!isPattern(segment)) {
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
      walk(store, folder, atThisDepth(segments), found);
    }
    Predicate<String> matches = matcher(anyDepth ? "*" : segment);
    boolean seeksFolders = anyDepth || !rest.isEmpty();
    List<String> folders = new ArrayList<>();
    store.list(
        folder,
        entry -> {
          if (entry.isFolder() == seeksFolders && matches.test(entry.name())) {
            if (!seeksFolders) {
              found.put(entry.path(), entry);
            } else if (!(entry.path() + "/").equals(leftOut)
                && !(anyDepth && store.isLink(entry))) {
              folders.add(entry.path());
            }
            if (found.size() + folders.size() > mostFiles
                || entry.path().split("/", -1).length > DEEPEST) {
              throw SluiceException.failed(
                  String.format(
                      Locale.ROOT,
                      "%s matches more than %,d files, or reaches deeper than 100 folders. Narrow it, or archive old files.",
                      text,
                      mostFiles));
            }
          }
        });
    folders.forEach(child -> walk(store, child, anyDepth ? segments : rest, found));
  }

  private static boolean isPattern(String segment) {
    return segment.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  /** What segments that begin with {@code **} match without going down a folder. */
  private static List<String> atThisDepth(List<String> segments) {
    List<String> rest = new ArrayList<>(segments.subList(1, segments.size()));
    if (!segments.get(0).equals("**") || rest.isEmpty()) {
      rest.add(0, segments.get(0).substring(1));
    }
    return rest;
  }

  /** The test for the names that one segment matches. */
  private static Predicate<String> matcher(String segment) {
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + segment);
    return name -> (isHidden(segment) || !isHidden(name)) && matcher.matches(Path.of(name));
  }

  /** As in a shell; and the lock files that Excel keeps beside an open workbook. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("~$");
  }
}
