package io.sluice.connectors.zip;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** The files in a zip archive, in name order, each in its own format. */
public final class ZipFormat implements FileFormat {
  private static final int MOST_ENTRIES = 20_000;
  private static final int DEEPEST = 2;
  private static final long GIGABYTE = 1_000_000_000;
  private static final long UNPACKED_GIGABYTES = 100;

  /** Above a gigabyte. Real data packs to a tenth or a fiftieth. */
  private static final int HIGHEST_RATIO = 500;

  @Override
  public Set<String> extensions() {
    return Set.of(".zip");
  }

  @Override
  public Set<String> options() {
    return Set.of("entries");
  }

  @Override
  public boolean holdsFiles() {
    return true;
  }

  @Override
  public void check(Section own) {
    own.optional("entries", Value::text);
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    return describeParts(file, options, expectedNames).values().iterator().next();
  }

  @Override
  public Map<SourceFile, FileTable> describeParts(
      SourceFile file, FileOptions options, Set<String> expectedNames) throws IOException {
    if (file.path().split("!/", -1).length > DEEPEST) {
      throw file.fault("archives are nested deeper than the limit of " + DEEPEST + ".");
    }
    String wanted = options.own().or("entries", Value::text, "*");
    List<String> all = names(file);
    List<String> chosen = all.stream().filter(name -> isChosen(name, wanted)).toList();
    if (chosen.isEmpty()) {
      throw file.fault(
          all.isEmpty()
              ? "the archive holds no file."
              : "`entries: %s` matches none of its files, such as %s."
                  .formatted(wanted, all.get(0)));
    }
    Map<SourceFile, FileTable> tables = new LinkedHashMap<>();
    for (String name : chosen) {
      SourceFile entry = file.entry(name, () -> EntryStream.open(file, name));
      tables.putAll(options.formats().describe(entry, expectedNames));
    }
    return tables;
  }

  private static boolean isChosen(String name, String wanted) {
    return Stream.of(name, name.substring(name.lastIndexOf('/') + 1))
        .anyMatch(form -> FilenameUtils.wildcardMatch(form, wanted, IOCase.INSENSITIVE));
  }

  private static List<String> names(SourceFile file) throws IOException {
    try (LocalCopy copy = LocalCopy.of(file);
        ZipFile zip = EntryStream.archive(copy.path())) {
      if (zip.size() > MOST_ENTRIES) {
        throw file.fault(
            String.format(Locale.ROOT, "it holds more than the limit of %,d files.", MOST_ENTRIES));
      }
      double unpacked = zip.stream().mapToDouble(ZipEntry::getSize).sum();
      double packed = (double) Files.size(copy.path());
      if (unpacked > UNPACKED_GIGABYTES * GIGABYTE
          || unpacked > Math.max(GIGABYTE, HIGHEST_RATIO * packed)) {
        throw file.fault(
            "it unpacks to more than the limit of %d GB, or of %d times its size."
                .formatted(UNPACKED_GIGABYTES, HIGHEST_RATIO));
      }
      List<String> names =
          zip.stream().map(ZipEntry::getName).filter(ZipFormat::isData).sorted().toList();
      if (!names.stream().allMatch(StorableText::isStorable)) {
        throw new ZipException("a name in it is no text");
      }
      if (Set.copyOf(names).size() < names.size()) {
        throw file.fault("two of its files have the same name. Pack them again.");
      }
      return names;
    } catch (ZipException e) {
      if (String.valueOf(e.getMessage()).matches(".*(encrypted|compression method).*")) {
        throw file.fault("it has a password, or is not packed with Deflate. Pack it plainly.");
      }
      throw e;
    }
  }

  /** No folder, and nothing that macOS, Windows or Excel keep for themselves. */
  private static boolean isData(String name) {
    return !name.matches(
        "(?is).*[/\\\\]|(.*[/\\\\])?(__MACOSX[/\\\\].*|\\.[^./\\\\].*|~\\$.*|Thumbs\\.db|desktop\\.ini)");
  }
}
