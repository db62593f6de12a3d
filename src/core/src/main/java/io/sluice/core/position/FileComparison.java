package io.sluice.core.position;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.RowsDigest;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.ledger.Note;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compares files with what a step has loaded, to find the rows that it has not. For one use. */
final class FileComparison {
  private final Rules rules;
  private final RowsDigest.Reader reader;
  private final Map<String, FileVersion> lastByPath = new HashMap<>();

  /** The file that brought a content, by the hash of its bytes and by that of its rows. */
  private final Map<String, String> pathsByHash = new HashMap<>();

  private final Outcome outcome =
      new Outcome(
          new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
  private @Nullable Boolean hasKey;

  /**
   * What the step does with rows.
   *
   * @param usesName whether a row differs by the name of its file
   * @param archives whether loaded files are moved away, so that a name is free for the next
   * @param hasKey asked only of a file that would double rows without one
   */
  record Rules(
      boolean appends,
      boolean usesName,
      boolean full,
      boolean archives,
      Predicate<List<SourceFile>> hasKey) {}

  /**
   * What is to be done. Versions are by path.
   *
   * @param onceLoaded the versions to remember when the step commits
   * @param alreadyLoaded those whose rows earlier runs have loaded
   */
  record Outcome(
      List<SourceFile> toRead,
      Map<String, String> onceLoaded,
      Map<String, String> alreadyLoaded,
      List<Note> notes) {}

  FileComparison(List<LoadedFiles.Entry> history, Rules rules, RowsDigest.Reader reader) {
    this.rules = rules;
    this.reader = reader;
    for (LoadedFiles.Entry entry : history) {
      if (!entry.version().isCopy()) {
        noteContent(entry.path(), entry.version());
      }
      if (!entry.version().isCopy() || !rules.usesName()) {
        lastByPath.put(entry.path(), entry.version());
      }
    }
  }

  Outcome compare(List<SourceFile> files) {
    long unchanged = 0;
    // Files that were loaded go first: a copy of one that has grown is then known as a copy.
    for (SourceFile file : files.stream().sorted(Comparator.comparing(this::isNew)).toList()) {
      unchanged += SourceFiles.whileUnchanged(List.of(file), () -> compare(file)) ? 0 : 1;
    }
    if (rules.full() && unchanged > 0) {
      outcome
          .notes()
          .add(
              Note.count(
                  "unchanged files",
                  "--full passed over %s whose rows the target would get twice. With an empty target it loads all"
                      .formatted(Plurals.count(unchanged, "unchanged file"))));
    }
    outcome.toRead().sort(Comparator.comparing(SourceFile::path));
    return outcome;
  }

  private boolean isNew(SourceFile file) {
    FileVersion last = lastByPath.get(file.path());
    return last == null || last.isCopy();
  }

  /** Returns whether the file's bytes are other than when it was last met. */
  private boolean compare(SourceFile file) {
    FileVersion last = lastByPath.get(file.path());
    if (last != null && last.isSeenIn(file)) {
      return false;
    }
    String hash = file.contentHash();
    if (last != null && last.hash().equals(hash)) {
      if (rules.appends() && last.rows() == null) {
        learnRows(file, hash);
      } else if (file.content().version().isPresent()) {
        outcome
            .alreadyLoaded()
            .put(file.path(), FileVersion.of(file, hash, last.rows(), last.isCopy()).text());
      }
      return false;
    }
    if (!rules.appends()) {
      read(file, FileVersion.of(file, hash, null, false));
      return true;
    }
    RowsDigest rows = reader.all(file);
    FileVersion now = FileVersion.of(file, hash, rows, false);
    if (isNew(file) && passesOverCopy(file, hash, rows)) {
      return true;
    }
    Optional<RowsDigest> loaded = last == null ? Optional.empty() : loadedStart(file, last);
    if (loaded.isPresent() && loaded.get().count() == rows.count()) {
      noteContent(file.path(), now);
      outcome.alreadyLoaded().put(file.path(), now.text());
    } else if (loaded.isPresent()) {
      read(file.after(loaded.get().count()), now);
    } else if (isNew(file) || rules.full() || rules.archives() || hasKey(file)) {
      read(file, now);
    } else {
      throw file.fault(
          "it has changed since it was loaded, and not just by new rows at its end. The step has no key, so rows could load twice. Give a new delivery a new name, or the step a key; or remove this file's rows from the target and run with --full, which loads it whole.");
    }
    return true;
  }

  private boolean passesOverCopy(SourceFile file, String hash, RowsDigest rows) {
    String original = pathsByHash.getOrDefault(hash, pathsByHash.get(rows.hash()));
    if (original == null || rows.count() == 0 || rules.usesName() || hasKey(file)) {
      return false;
    }
    (outcome.onceLoaded().containsKey(original) ? outcome.onceLoaded() : outcome.alreadyLoaded())
        .put(file.path(), FileVersion.of(file, hash, rows, true).text());
    outcome
        .notes()
        .add(
            Note.warning(
                "%s was passed over, because it has the same rows as %s. If such rows are to load again, tell them apart by their file: map _file to a column"
                    .formatted(file.path(), original)));
    return true;
  }

  /** The rows that were loaded, if the file still starts with them. */
  private Optional<RowsDigest> loadedStart(SourceFile file, FileVersion last) {
    return Optional.ofNullable(last.rows())
        .or(() -> reader.ofStart(file, last.hash()))
        .filter(rows -> reader.first(file, rows.count()).equals(rows));
  }

  /** While the file is as it was loaded, so that it may grow later in any format. */
  private void learnRows(SourceFile file, String hash) {
    try {
      FileVersion version = FileVersion.of(file, hash, reader.all(file), false);
      noteContent(file.path(), version);
      outcome.alreadyLoaded().put(file.path(), version.text());
    } catch (SluiceException unreadable) {
      // It was loaded under other options, and its bytes still show that it needs no reading.
    }
  }

  private void read(SourceFile file, FileVersion version) {
    noteContent(file.path(), version);
    outcome.toRead().add(file);
    outcome.onceLoaded().put(file.path(), version.text());
  }

  private void noteContent(String path, FileVersion version) {
    pathsByHash.putIfAbsent(version.hash(), path);
    if (version.rows() != null) {
      pathsByHash.putIfAbsent(version.rows().hash(), path);
    }
  }

  private boolean hasKey(SourceFile file) {
    if (hasKey == null) {
      hasKey = rules.hasKey().test(List.of(file));
    }
    return hasKey;
  }
}
