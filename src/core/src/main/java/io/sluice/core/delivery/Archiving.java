package io.sluice.core.delivery;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Source;
import io.sluice.core.step.Execution;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Moves a step's files to a folder named after the run that loaded them. */
public record Archiving(Execution execution) {
  /** The files that wait to be loaded. Those that a killed run has loaded are archived first. */
  public List<SourceFile> waiting(Source.File source) {
    if (source.delivery().archive() == null) {
      return SourceFiles.of(execution.project(), source, execution.run().parameters());
    }
    FileMoves moves = new FileMoves(execution);
    if (!execution.run().request().mode().isDry()) {
      moves.catchUp();
    }
    Map<String, FileMove.Loaded> loaded = new HashMap<>();
    moves.due().forEach(move -> loaded.put(move.from(), move.loaded()));
    return SourceFiles.of(execution.project(), source, execution.run().parameters()).stream()
        .filter(
            file ->
                Optional.ofNullable(loaded.get(file.path()))
                    .filter(was -> was.version().equals(version(file)))
                    .isEmpty())
        .toList();
  }

  /**
   * Plans the moves of the files that have settled, also of those that {@code once} passes over.
   * With nothing to load, they are due at once.
   */
  public void plan(Source.File source, List<SourceFile> found, ChosenFiles chosen) {
    FileDelivery delivery = source.delivery();
    if (delivery.archive() == null || execution.run().request().mode().isDry()) {
      return;
    }
    Set<String> unsettled = Set.copyOf(chosen.unsettled());
    String glob = source.path().replaceFirst("^\\./", "");
    String landing = FileStore.folderOf(glob.split("[*?\\[{]", -1)[0]);
    List<FileMove> planned = new ArrayList<>();
    for (SourceFile file :
        found.stream().filter(each -> !unsettled.contains(each.path())).toList()) {
      String within =
          file.path()
              .substring(
                  (file.path().startsWith(landing) ? landing : FileStore.folderOf(file.path()))
                      .length());
      planned.add(
          new FileMove(
              delivery.connection(),
              file.path(),
              delivery.archive() + execution.run().runId() + "/" + within,
              new FileMove.Loaded(version(file), file.stamp().size(), file.contentHash())));
    }
    FileMoves moves = new FileMoves(execution);
    execution
        .attempt()
        .commit(
            session -> {
              planned.forEach(move -> moves.plan(session, move));
              if (chosen.files().isEmpty()) {
                moves.commit(session);
              }
              return true;
            });
  }

  /** Moves a file with its marker, unless another has taken its place. It can be repeated. */
  void move(Session session, FileStore store, FileMove move, FileMove.Loaded loaded) {
    Entry file = store.find(move.from()).orElse(null);
    if (file != null && !file.version().equals(loaded.version())) {
      if (store.find(move.to()).isPresent()) {
        return;
      }
      boolean startsAlike = startsAsLoaded(store, file, loaded);
      if (!startsAlike || file.size() != loaded.size()) {
        leave(session, file, startsAlike);
        return;
      }
    }
    // The marker goes first. Left behind, it would vouch for the next upload of that name.
    Optional<String> ending =
        execution.step().source().text().map(source -> source.delivery().marker());
    if (file != null) {
      ending.ifPresent(
          end ->
              store
                  .find(move.from() + end)
                  .ifPresent(marker -> store.move(marker, move.to() + end)));
      store.move(file, move.to());
    }
  }

  private void leave(Session session, Entry file, boolean hasGrown) {
    LoadStep step = execution.step();
    if (hasGrown
        && step.strategy().doublesRepeatedRows()
        && !step.clearTarget()
        && !execution.mapping().once().containsKey(step.name())) {
      throw SluiceException.failed(
          "%s has grown since it was loaded, and its first rows would load twice. Remove them from it, and set `settle` or `marker` to wait for whole files."
              .formatted(file.path()));
    }
    execution
        .log()
        .note(
            session,
            Note.warning(
                file.path()
                    + " changed after it was loaded, so it was not archived, and is read again"));
  }

  private boolean startsAsLoaded(FileStore store, Entry file, FileMove.Loaded loaded) {
    Path copy = execution.documents().temporaryFile();
    try (OutputStream bytes = Files.newOutputStream(copy)) {
      if (!store.read(file, bytes)) {
        throw SluiceException.failed(
            file.path() + " is being written to, so it cannot be archived yet.");
      }
    } catch (IOException e) {
      throw DocumentCopies.unwritable(e);
    }
    return new SourceFile(file.path(), copy).hashOfFirst(loaded.size()).equals(loaded.hash());
  }

  private static String version(SourceFile file) {
    return file.content()
        .version()
        .orElseGet(() -> Entry.versionOf(file.stamp().size(), file.stamp().modified()));
  }
}
