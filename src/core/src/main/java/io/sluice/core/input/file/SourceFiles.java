package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.spi.source.SourceFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that a path or glob names. */
public final class SourceFiles {
  static final String CHANGED =
      "the file changed while it was being read, so nothing was loaded. Run again, and set `settle` to pass over files that are still being written.";
  private static final String ANY_DEPTH = "**";

  private SourceFiles() {}

  /** The files that a source names now. Steps, flows and checks all find them here. */
  public static List<SourceFile> of(Project project, Source.File source) {
    return of(project, source.path(), source.delivery());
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
    Set<Path> found = new HashSet<>();
    try {
      if (isFile(project, pathOrGlob)) {
        found.add(project.resolve(pathOrGlob).normalize());
      } else {
        String glob = pathOrGlob.replace(File.separatorChar, '/');
        Path start = glob.startsWith("/") ? project.resolve("/") : project;
        collect(start, List.of(glob.split("/", -1)), found);
      }
    } catch (PatternSyntaxException e) {
      throw invalid(pathOrGlob, e);
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      throw SluiceException.failed("Cannot look for " + pathOrGlob + ": " + e.getMessage(), e);
    }
    return found.stream()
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

  private static void collect(Path here, List<String> segments, Set<Path> found)
      throws IOException {
    if (segments.isEmpty()) {
      if (Files.isRegularFile(here)) {
        found.add(here.normalize());
      }
      return;
    }
    if (!Files.isDirectory(here)) {
      return;
    }
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (!isPattern(segment)) {
      collect(here.resolve(segment), rest, found);
    } else if (segment.startsWith(ANY_DEPTH)) {
      collect(here, atThisDepth(segments), found);
      for (Path child : children(here, "*")) {
        if (!Files.isSymbolicLink(child)) {
          collect(child, segments, found);
        }
      }
    } else {
      for (Path child : children(here, segment)) {
        collect(child, rest, found);
      }
    }
  }

  static boolean isPattern(String segment) {
    return segment.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  /** What segments that begin with {@code **} match without going down a folder. */
  static List<String> atThisDepth(List<String> segments) {
    List<String> rest = new ArrayList<>(segments.subList(1, segments.size()));
    if (!segments.get(0).equals(ANY_DEPTH) || rest.isEmpty()) {
      rest.add(0, segments.get(0).substring(1));
    }
    return rest;
  }

  /** The test for the names that one segment matches. */
  static Predicate<String> matcher(String segment) {
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + segment);
    return name -> (isHidden(segment) || !isHidden(name)) && matcher.matches(Path.of(name));
  }

  static SluiceException invalid(String glob, PatternSyntaxException cause) {
    return SluiceException.invalid(
        "'" + glob + "' is not a valid glob for `file`: " + cause.getDescription());
  }

  private static List<Path> children(Path folder, String glob) throws IOException {
    Predicate<String> matches = matcher(glob);
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(child -> matches.test(child.getFileName().toString())).toList();
    }
  }

  /** As in a shell; and the lock files that Excel keeps beside an open workbook. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("~$");
  }

  private static String shown(Path project, Path location, String asWritten) {
    boolean elsewhere = new File(asWritten).isAbsolute() && !location.startsWith(project);
    return (elsewhere ? location : project.relativize(location))
        .toString()
        .replace(File.separatorChar, '/');
  }
}
