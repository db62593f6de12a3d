package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileNotes;
import io.sluice.core.input.file.FileShares;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.mapping.Partitions;
import io.sluice.core.mapping.Source;
import io.sluice.core.rows.staged.TextStaging;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.spi.source.FileStamp;
import io.sluice.spi.source.SourceFile;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each part some of a glob's files, as they were when the step chose them. */
record FileDivision(FileSupply supply, Source.File options, Partitions partitions)
    implements Division {
  private static final StepState.Part<Chosen> CHOSEN = new StepState.Part<>("shares", Chosen.class);

  /** The shares, and every file by its path, also those without rows. */
  record Chosen(FileShares shares, Map<String, Seen> files) {}

  record Seen(String version, long loadedRows) {}

  @Override
  public int divide(Execution execution, PlannedStep load) {
    FileShares shares = supply.source(load.plan().target()).divide(partitions.count());
    if (shares.shares().size() > 1) {
      Map<String, Seen> files = new LinkedHashMap<>();
      supply
          .files()
          .forEach(file -> files.put(file.path(), new Seen(versionOf(file), file.loadedRows())));
      execution.write(session -> execution.state().put(session, CHOSEN, new Chosen(shares, files)));
    }
    return shares.shares().size();
  }

  @Override
  public long stage(Execution execution, PlannedStep load, int part) {
    Chosen chosen = chosen(execution);
    FileShares.Share share = chosen.shares().shares().get(part - 1);
    List<SourceFile> files = findAgain(execution, chosen, share.paths());
    return SourceFiles.whileUnchanged(
        files,
        () -> {
          FileSource source =
              FileSource.ofShare(
                      files,
                      FileFormats.of(execution.project().folder(), options),
                      chosen.shares(),
                      share)
                  .filteredBy(Stream.ofNullable(load.step().filter()).toList());
          long rows = new TextStaging(execution, load, source).ofPart().withoutNotes().stage();
          execution.write(session -> execution.state().put(session, notesOf(part), source.notes()));
          return rows;
        });
  }

  @Override
  public void confirm(Execution execution, long rows) {
    Chosen chosen = chosen(execution);
    // A remote file is read from a copy, which was whole.
    if (options.connection() == null) {
      findAgain(execution, chosen, chosen.files().keySet());
    }
    if (execution.step().replacesRows()) {
      supply.refuseLatecomers(chosen.files().keySet());
    }
    execution.write(
        session -> {
          FileNotes notes = new FileNotes();
          for (int part = 1; part <= chosen.shares().shares().size(); part++) {
            notes.add(execution.state().get(session, notesOf(part)));
          }
          notes.notes().forEach(note -> execution.log().note(session, note));
        });
  }

  private List<SourceFile> findAgain(Execution execution, Chosen chosen, Collection<String> paths) {
    Map<String, SourceFile> present =
        SourceFiles.of(execution.project(), options, execution.run().parameters()).stream()
            .collect(Collectors.toMap(SourceFile::path, Function.identity()));
    return paths.stream()
        .map(
            path -> {
              Seen seen = Objects.requireNonNull(chosen.files().get(path));
              SourceFile file = present.get(path);
              if (file == null || !versionOf(file).equals(seen.version())) {
                throw SluiceException.failed(
                    path
                        + ": the file changed or went while the step read its parts, so nothing was loaded. Run again, with `settle` if it was still being written. All workers must see the very same files, not copies.");
              }
              return file.after(seen.loadedRows());
            })
        .toList();
  }

  /** Without the file's identity, which is another on each machine that mounts it. */
  private static String versionOf(SourceFile file) {
    FileStamp stamp = file.stamp();
    return file.content()
        .version()
        .orElseGet(() -> "%d %s %s".formatted(stamp.size(), stamp.modified(), stamp.changed()));
  }

  private static Chosen chosen(Execution execution) {
    return execution.database().read(session -> execution.state().get(session, CHOSEN));
  }

  private static StepState.Part<FileNotes.Tallies> notesOf(int part) {
    return new StepState.Part<>("notes " + part, FileNotes.Tallies.class);
  }
}
