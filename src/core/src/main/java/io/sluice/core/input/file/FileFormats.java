package io.sluice.core.input.file;

import io.sluice.core.input.values.StorableText;
import io.sluice.core.mapping.Plugins;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.Conventions;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the format of each of a source's files, and hands it the source's options. */
public final class FileFormats implements FileOptions.Formats {
  private final List<FileFormat> installed;
  private final Source.File source;
  private final FileOptions options;
  private final List<String> keysForContent;
  private final Set<FileFormat> used = new HashSet<>();

  private FileFormats(Plugins plugins, Path projectFolder, Source.File source) {
    this.installed = plugins.formats();
    this.source = source;
    this.options =
        new FileOptions(
            source.delimiter(),
            source.givenEncoding(),
            source.header(),
            source.names(),
            source.skip(),
            source.sheet(),
            source.decimal(),
            source.types(),
            source.conventions(),
            source
                .own()
                .only(installed.stream().flatMap(format -> format.options().stream()).toList()),
            projectFolder,
            this);
    // Not those of a provided source, which no format has.
    this.keysForContent = plugins.withoutContainerKeys(options.own()).keys();
  }

  public static FileFormats of(ProjectFolder project, Source.File source) {
    return new FileFormats(project.plugins(), project.path(), source);
  }

  /** For files that belong to no project. */
  public static FileFormats builtIn(Source.File source) {
    return new FileFormats(Plugins.builtIn(), Path.of(""), source);
  }

  /** The options with which a format reads texts that Sluice has in hand, as UTF-8. */
  public static FileOptions ofValues(ProjectFolder project, Section own) {
    return new FileOptions(
        null,
        StandardCharsets.UTF_8,
        true,
        List.of(),
        0,
        null,
        null,
        Map.of(),
        Conventions.DEFAULT,
        own,
        project.path(),
        of(project, Source.File.of("")));
  }

  public Source.File source() {
    return source;
  }

  @Override
  public Map<SourceFile, FileTable> describe(SourceFile file, Set<String> expectedNames) {
    Optional<FileTable> rows = file.content().table();
    if (rows.isPresent()) {
      return Map.of(file, rows.get());
    }
    FileFormat format = formatOf(file);
    if (used.add(format)) {
      format.check(options.own());
    }
    try {
      Map<SourceFile, FileTable> tables = format.describeParts(file, options, expectedNames);
      if (!tables.values().stream()
          .flatMap(table -> table.names().stream())
          .allMatch(StorableText::isStorable)) {
        throw file.fault("a column's name holds a character that cannot be stored, such as NUL.");
      }
      return tables;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** As {@link FileFormat#isVoid}. */
  public boolean isVoid(SourceFile file) {
    try {
      return file.content().table().isEmpty() && formatOf(file).isVoid(file, options);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** Describes files, and refuses an option that means nothing for any of them. */
  void describeAll(List<SourceFile> files, Consumer<SourceFile> describer) {
    List<FileFormat> formats =
        files.stream()
            .filter(file -> file.content().table().isEmpty())
            .map(this::formatOf)
            .toList();
    boolean nested = formats.stream().anyMatch(FileFormat::holdsFiles);
    if (!nested && !formats.isEmpty()) {
      refuseIdleOptions(formats, files.get(0));
    }
    files.forEach(describer);
    if (nested) {
      refuseIdleOptions(used, files.get(0));
    }
  }

  private FileFormat formatOf(SourceFile file) {
    String name = file.path().toLowerCase(Locale.ROOT);
    Predicate<FileFormat> byName = format -> format.extensions().stream().anyMatch(name::endsWith);
    Predicate<FileFormat> byOption =
        format -> format.chosenBy().stream().anyMatch(options.own()::has);
    Predicate<FileFormat> byLook = format -> recognizes(format, file);
    Predicate<FileFormat> takesOptions = format -> format.options().containsAll(keysForContent);
    return Stream.<Predicate<FileFormat>>of(
            byName.and(FileFormat::holdsFiles),
            byOption,
            byName.and(takesOptions).and(byLook),
            byName.and(takesOptions),
            byName,
            byLook,
            FileFormat::readsAnyFile)
        .map(rule -> installed.stream().filter(rule).findFirst())
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(() -> file.fault("no format reads it. Is sluice-connectors installed?"));
  }

  private boolean recognizes(FileFormat format, SourceFile file) {
    try {
      return format.recognizes(file, options);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private void refuseIdleOptions(Collection<FileFormat> formats, SourceFile first) {
    Conventions conventions = source.conventions();
    Map<String, Boolean> isGiven =
        Map.of(
            "delimiter", source.delimiter() != null,
            "quote", conventions.quote() != null,
            "escape", conventions.escapes(),
            "encoding", !options.encoding().equals(StandardCharsets.UTF_8),
            "header", !source.header(),
            "skip", source.skip() > 0,
            "sheet", source.sheet() != null,
            "hidden_rows", conventions.hiddenRows() != null,
            "merged_cells", conventions.mergedCells() != null,
            "total_rows", conventions.totalRows() != null);
    Stream.concat(isGiven.keySet().stream().filter(isGiven::get), source.own().keys().stream())
        .sorted()
        .filter(option -> formats.stream().noneMatch(format -> format.options().contains(option)))
        .findFirst()
        .ifPresent(
            option -> {
              throw first.fault("`" + option + "` does not apply to this kind of file. Remove it.");
            });
  }
}
