package io.sluice.core.input.file;

import io.sluice.core.mapping.Source;
import io.sluice.spi.source.SourceFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The files that a source reads in this run, under its {@code settle} and {@code once}.
 *
 * @param hashes what {@code once} is to remember of each file, by path
 * @param unsettled the paths of those left out because they are still being written
 */
public record ChosenFiles(
    List<SourceFile> files, Map<String, String> hashes, List<String> unsettled) {

  /** All of the files that match and have settled. */
  public static ChosenFiles among(List<SourceFile> found, Source.File options) {
    List<SourceFile> settled = settled(found, options);
    List<String> unsettled = new ArrayList<>(found.stream().map(SourceFile::path).toList());
    unsettled.removeAll(settled.stream().map(SourceFile::path).collect(Collectors.toSet()));
    return new ChosenFiles(settled, Map.of(), unsettled);
  }

  public static List<SourceFile> settled(List<SourceFile> found, Source.File options) {
    return SourceFiles.settled(found, Objects.requireNonNullElse(options.settle(), Duration.ZERO));
  }
}
