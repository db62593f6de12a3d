package io.sluice.core.input.file;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of some files, one file after the other, matched by header. Not thread-safe. */
public final class FileSource implements TextSource {
  private static final SqlType TEXT = SqlType.of(SqlType.Kind.TEXT, "text");

  private final List<SourceFile> files;
  private final FileFormats formats;
  private final Source.File options;
  private final Set<String> expectedNames;
  private final Set<String> namesToKeepApart = new HashSet<>();

  private final Map<List<Reading>, Map<MatchedFile, FileSpellings>> settled = new HashMap<>();
  private List<MatchedFile> matched = List.of();
  private List<Column> columns = List.of();
  private List<String> conditions = List.of();
  private FileNotes notes = new FileNotes();

  /**
   * Reads nothing yet.
   *
   * @param expectedNames names that the mapping hopes to find, which help to tell the header from
   *     title rows and to choose the delimiter; may be empty
   */
  public FileSource(List<SourceFile> files, FileFormats formats, Collection<String> expectedNames) {
    this.files = List.copyOf(files);
    this.formats = formats;
    this.options = formats.source();
    this.expectedNames =
        expectedNames.stream()
            .flatMap(name -> Stream.of(InputNames.normal(name), InputNames.bare(name)))
            .collect(Collectors.toUnmodifiableSet());
  }

  /** The files of one share, which were found to fit the others when the source was divided. */
  public static FileSource ofShare(
      List<SourceFile> files, FileFormats formats, FileShares all, FileShares.Share share) {
    FileSource source =
        new FileSource(files, formats, all.expectedNames()).keepingApart(all.namesToKeepApart());
    List<String> found = new ArrayList<>(all.columns().subList(0, share.earlierColumns()));
    source.matched = files.stream().flatMap(file -> source.match(file, found).stream()).toList();
    source.columns = asColumns(all.columns());
    return source;
  }

  /** Splits the files into at most so many shares, of about as many bytes each. */
  public FileShares divide(int most) {
    List<String> names = columns().stream().map(Column::name).toList();
    return new FileShares(expectedNames, namesToKeepApart, names, FileShares.of(matched, most));
  }

  /** What the last reading has found out. */
  public FileNotes.Tallies notes() {
    return notes.tallies();
  }

  /** Says which SQL will filter the rows. Where it names totals, they are left to it. */
  public FileSource filteredBy(List<String> conditions) {
    this.conditions = List.copyOf(conditions);
    return this;
  }

  @Override
  public List<Column> columns() {
    if (matched.isEmpty() && !files.isEmpty()) {
      matchHeaders();
    }
    return columns;
  }

  @Override
  public Map<String, Set<String>> lackedByFile() {
    List<Column> all = columns();
    Map<String, Set<String>> lacked = new LinkedHashMap<>();
    for (MatchedFile file : matched) {
      lacked.put(
          file.file().path(),
          IntStream.range(0, all.size())
              .filter(column -> file.field(column) < 0)
              .mapToObj(column -> all.get(column).name())
              .collect(Collectors.toSet()));
    }
    return lacked;
  }

  /**
   * Keeps columns with these names apart, though files spell them with the same letters and digits.
   */
  public FileSource keepingApart(Collection<String> names) {
    names.forEach(name -> namesToKeepApart.add(InputNames.normal(name)));
    return this;
  }

  @Override
  public TextRows open(List<Reading> readings, boolean surveyFirst) {
    int width = columns().size();
    List<Reading> wanted = List.copyOf(readings);
    notes = new FileNotes();
    FileRows rows =
        new FileRows(
            matched,
            options,
            conditions,
            width,
            wanted,
            settled.computeIfAbsent(wanted, k -> new HashMap<>()),
            notes);
    if (surveyFirst) {
      rows.settleRemainingFiles();
    }
    return rows;
  }

  /**
   * Reads all rows, to learn what the columns hold.
   *
   * @param types those that some of them are read as, by their names
   */
  public List<ColumnProfile> profiles(Map<String, SqlType> types) {
    FileProfiles profiles = new FileProfiles(options, conditions, columns(), types);
    return profiles.of(matched);
  }

  private void matchHeaders() {

    List<String> found = new ArrayList<>();
    List<MatchedFile> described = new ArrayList<>();
    List<SourceFile> telling = files.stream().filter(file -> !formats.isVoid(file)).toList();
    formats.describeAll(
        telling.isEmpty() ? files : telling, file -> described.addAll(match(file, found)));
    refuseStrangers(described);
    columns = asColumns(found);
    matched = List.copyOf(described);
  }

  private List<MatchedFile> match(SourceFile file, List<String> found) {
    List<MatchedFile> parts = new ArrayList<>();
    describe(file)
        .forEach(
            (part, table) ->
                parts.add(new MatchedFile(file, part, table, found, namesToKeepApart)));
    return parts;
  }

  private static List<Column> asColumns(List<String> names) {
    return names.stream().map(name -> new Column(name, TEXT)).toList();
  }

  Map<SourceFile, FileTable> describe(SourceFile file) {
    return formats.describe(file, expectedNames);
  }

  /** A file that has lost its header, or is about something else, would load as rows of nulls. */
  private void refuseStrangers(List<MatchedFile> all) {
    for (MatchedFile file : all) {
      if (all.size() > 1
          && !file.table().names().isEmpty()
          && !file.hasAny(expectedNames)
          && all.stream().noneMatch(other -> !other.equals(file) && other.sharesColumnWith(file))) {
        throw file.file()
            .fault(
                "its header shares no column with the other files of "
                    + options.path()
                    + ". Give it their header, or narrow the glob.");
      }
    }
  }
}
