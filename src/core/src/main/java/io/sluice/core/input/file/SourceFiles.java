package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Parameters;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.LocalStore;
import io.sluice.spi.source.SourceFile;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that a path or glob names. */
public final class SourceFiles {
  static final String CHANGED =
      "the file changed while it was being read, so nothing was loaded. Run again, and set `settle` to pass over files that are still being written.";

  private SourceFiles() {}

  /** The files that a source names now. Steps, flows and checks all find them here. */
  public static List<SourceFile> of(Project project, Source.File source, Parameters parameters) {
    return of(project, Placeholders.path(source.path(), parameters.values()), source.delivery());
  }

  /** The same for a glob, without markers, archived files and uploads under a passing name. */
  public static List<SourceFile> of(Project project, String glob, FileDelivery delivery) {
    Path folder = project.folder().path();
    String connection = delivery.connection();
    Function<String, List<SourceFile>> finder =
        pattern ->
            connection == null
                ? matching(folder, pattern)
                : RemoteFiles.matching(project.folder(), connection, pattern, delivery);
    String archive =
        connection != null || delivery.archive() == null
            ? delivery.archive()
            : shown(folder, folder.resolve(delivery.archive()).normalize(), glob) + "/";
    Stream<SourceFile> files =
        finder.apply(glob).stream()
            .filter(file -> !Unfinished.hasName(file, glob))
            .filter(file -> archive == null || !file.path().startsWith(archive));
    String marker = delivery.marker();
    if (marker == null) {
      return files.toList();
    }
    // A marker may have come since its file was found, and vouch for more bytes than it had.
    // Such a file is then found to have changed.
    Set<String> markers =
        finder.apply(glob + marker).stream().map(SourceFile::path).collect(Collectors.toSet());
    return files
        .filter(file -> !file.path().endsWith(marker))
        .map(file -> markers.contains(file.path() + marker) ? file : Unfinished.of(file))
        .toList();
  }

  /** The matching files in name order; empty if there are none. */
  public static List<SourceFile> matching(Path projectFolder, String pathOrGlob) {
    Path project = projectFolder.toAbsolutePath().normalize();
    List<String> found;
    try {
      found =
          isFile(project, pathOrGlob)
              ? List.of(pathOrGlob)
              : new Glob(pathOrGlob.replace(File.separatorChar, '/'), null, Integer.MAX_VALUE)
                  .in(new LocalStore(project)).stream().map(FileStore.Entry::path).toList();
    } catch (InvalidPathException e) {
      throw SluiceException.failed("Cannot look for " + pathOrGlob + ": " + e.getMessage(), e);
    }
    return found.stream()
        .map(path -> project.resolve(path).normalize())
        .distinct()
        .map(location -> new SourceFile(shown(project, location, pathOrGlob), location))
        .sorted(Comparator.comparing(SourceFile::path))
        .toList();
  }

  /** The files that nobody has written to for the given time. */
  public static List<SourceFile> settled(List<SourceFile> files, Duration settle) {
    Instant latest = Instant.now().minus(settle);
    return files.stream()
        .filter(file -> !(file.content() instanceof Unfinished))
        // One that has no stamp was renamed by its writer.
        .filter(
            file ->
                settle.isZero()
                    || (file.stamp().size() >= 0 && !file.stamp().modified().isAfter(latest)))
        .toList();
  }

  /**
   * Reads from files, and fails if any of them is no longer as it was found: what was read may then
   * be part of one content and part of another.
   */
  public static <T> T whileUnchanged(List<SourceFile> files, Supplier<T> reading) {
    files.forEach(file -> file.stamp().awaitTick());
    T result;
    try {
      result = reading.get();
    } catch (SluiceException e) {
      // A file that is being written looks damaged in many ways, and the writing is the cause.
      if (e.kind() == SluiceException.Kind.FAILED || e.kind() == SluiceException.Kind.INVALID) {
        requireUnchanged(files);
      }
      throw e;
    }
    requireUnchanged(files);
    return result;
  }

  private static void requireUnchanged(List<SourceFile> files) {
    for (SourceFile file : files) {
      if (file.hasChanged()) {
        throw file.fault(CHANGED);
      }
    }
  }

  private static boolean isFile(Path project, String path) {
    return new File(path).isAbsolute()
        ? new File(path).isFile()
        : new File(project.toFile(), path).isFile();
  }

  private static String shown(Path project, Path location, String asWritten) {
    boolean elsewhere = new File(asWritten).isAbsolute() && !location.startsWith(project);
    return (elsewhere ? location : project.relativize(location))
        .toString()
        .replace(File.separatorChar, '/');
  }
}
