package io.sluice.core.input.file;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files of a source in shares, with all that it takes to read one share as it would be read
 * among the others.
 *
 * @param columns of all the files together
 */
public record FileShares(
    Set<String> expectedNames,
    Set<String> namesToKeepApart,
    List<String> columns,
    List<Share> shares) {

  /**
   * Files that follow each other.
   *
   * @param earlierColumns how many columns the files before them have brought
   */
  public record Share(int earlierColumns, List<String> paths) {}

  /** A file goes to the share in which its middle byte lies. */
  static List<Share> of(List<MatchedFile> matched, int most) {
    Map<String, MatchedFile> files = new LinkedHashMap<>();
    matched.forEach(part -> files.putIfAbsent(part.whole().path(), part));
    double total = files.values().stream().mapToDouble(FileShares::weightOf).sum();
    Map<Integer, Share> shares = new TreeMap<>();
    double before = 0;
    for (MatchedFile file : files.values()) {
      int share = (int) ((before + weightOf(file) / 2) * most / total);
      shares
          .computeIfAbsent(share, key -> new Share(file.earlierColumns(), new ArrayList<>()))
          .paths()
          .add(file.whole().path());
      before += weightOf(file);
    }
    return List.copyOf(shares.values());
  }

  private static double weightOf(MatchedFile file) {
    return Math.max(1, file.whole().stamp().size());
  }
}
