package io.sluice.core.source;

import io.sluice.core.mapping.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * The files that a source reads in this run, under its {@code settle} and {@code once}.
 *
 * @param hashes their content hashes by path under {@code once}, and otherwise empty
 * @param unsettled the paths of those left out because they are still being written
 */
public record ChosenFiles(
    List<SourceFile> files, Map<String, String> hashes, List<String> unsettled) {

  /**
   * Chooses among the files that match, and may choose none.
   *
   * @param loaded whether a file with this path and content hash has been loaded before
   */
  public static ChosenFiles among(
      List<SourceFile> found, Source.File options, BiPredicate<String, String> loaded) {
    List<SourceFile> files = new ArrayList<>();
    Map<String, String> hashes = new LinkedHashMap<>();
    List<SourceFile> settled = settled(found, options);
    for (SourceFile file : settled) {
      if (options.once()) {
        String hash = file.contentHash();
        if (loaded.test(file.path(), hash)) {
          continue;
        }
        hashes.put(file.path(), hash);
      }
      files.add(file);
    }
    List<String> unsettled = new ArrayList<>(found.stream().map(SourceFile::path).toList());
    unsettled.removeAll(settled.stream().map(SourceFile::path).collect(Collectors.toSet()));
    return new ChosenFiles(files, hashes, unsettled);
  }

  public static List<SourceFile> settled(List<SourceFile> found, Source.File options) {
    return options.settle() == null ? found : SourceFiles.settled(found, options.settle());
  }
}
