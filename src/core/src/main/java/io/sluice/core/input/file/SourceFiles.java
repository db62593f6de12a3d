package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.spi.source.SourceFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that a path or glob names. */
public final class SourceFiles {
  private static final String ANY_DEPTH = "**";

  private SourceFiles() {}

  /** The files that a source names now. Steps, flows and checks all find them here. */
  public static List<SourceFile> of(Project project, Source.File source) {
    return matching(project.folder().path(), source.path());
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
      throw SluiceException.invalid(
          "'" + pathOrGlob + "' is not a valid glob for `file`: " + e.getDescription());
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
    List<SourceFile> settled = new ArrayList<>();
    for (SourceFile file : files) {
      try {
        if (!Files.getLastModifiedTime(file.location()).toInstant().isAfter(latest)) {
          settled.add(file);
        }
      } catch (NoSuchFileException renamedByItsWriter) {
        // It was still being delivered, so it is passed over like any unsettled file.
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
    return List.copyOf(settled);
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
        throw file.fault(
            "the file changed while it was being read, so nothing was loaded. Run again, and set"
                + " `settle` to pass over files that are still being written.");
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
    if (segment.chars().noneMatch(c -> "*?[{".indexOf(c) >= 0)) {
      collect(here.resolve(segment), rest, found);
    } else if (segment.startsWith(ANY_DEPTH)) {
      List<String> atThisDepth = new ArrayList<>(rest);
      if (!segment.equals(ANY_DEPTH) || rest.isEmpty()) {
        atThisDepth.add(0, segment.substring(1));
      }
      collect(here, atThisDepth, found);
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

  private static List<Path> children(Path folder, String glob) throws IOException {
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> matcher.matches(child.getFileName()))
          .filter(child -> isHidden(glob) || !isHidden(child.getFileName().toString()))
          .toList();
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
