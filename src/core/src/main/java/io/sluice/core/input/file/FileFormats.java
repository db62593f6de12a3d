package io.sluice.core.input.file;

import io.sluice.core.mapping.Conventions;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.SourceFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;

/** The installed file formats. */
final class FileFormats {
  private static final List<FileFormat> INSTALLED =
      ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private FileFormats() {}

  static FileFormat of(SourceFile file) {
    String name = file.path().toLowerCase(Locale.ROOT);
    return INSTALLED.stream()
        .filter(format -> format.extensions().stream().anyMatch(name::endsWith))
        .findFirst()
        .or(() -> INSTALLED.stream().filter(format -> format.extensions().isEmpty()).findFirst())
        .orElseThrow(() -> file.fault("no format reads it. Is sluice-connectors installed?"));
  }

  /** Refuses an option that means nothing for any of the files, of which there is one at least. */
  static void checkOptions(List<SourceFile> files, Source.File options) {
    Conventions conventions = options.conventions();
    Map<String, Boolean> isGiven =
        Map.of(
            "delimiter", options.delimiter() != null,
            "quote", conventions.quote() != null,
            "escape", conventions.escapes(),
            "encoding", !options.encoding().equals(StandardCharsets.UTF_8),
            "header", !options.header(),
            "skip", options.skip() > 0,
            "sheet", options.sheet() != null,
            "hidden_rows", conventions.hiddenRows() != null,
            "merged_cells", conventions.mergedCells() != null,
            "total_rows", conventions.totalRows() != null);
    List<String> given = isGiven.keySet().stream().filter(isGiven::get).sorted().toList();
    for (String option : given) {
      if (files.stream().noneMatch(file -> of(file).options().contains(option))) {
        throw files
            .get(0)
            .fault("`" + option + "` does not apply to this kind of file. Remove it.");
      }
    }
  }
}
