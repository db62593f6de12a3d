package io.sluice.core.delivery;

import io.sluice.core.SluiceException;
import io.sluice.core.check.Judgement;
import io.sluice.core.database.Session;
import io.sluice.core.export.ExportFormat;
import io.sluice.core.export.ExportFormat.Field;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.ledger.Count;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import io.sluice.core.target.append.ExportedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes a step's file, and uploads it where nobody sees it. It is put in place as one of the
 * {@link FileMoves}, so only if the load commits, and then for certain.
 */
public record Export(Execution execution, PlannedStep load, Judgement judgement) {
  /**
   * Does nothing for a table, in a dry run, or for a file of the run's own that would have no row.
   */
  public void upload() {
    FileTarget target = load.step().file();
    if (target == null || load.isDryRun()) {
      return;
    }
    FileMoves moves = new FileMoves(execution);
    moves.settleUploads();
    long expected = judgement.counts().of(Count.INSERTED);
    if (expected == 0 && !load.clears()) {
      return;
    }
    Path content = execution.documents().temporaryFile();
    long written = execution.trial(session -> write(session, target, content));
    if (written != expected) {
      throw SluiceException.failed(
          "%s was not written, because it would have %d rows instead of %d. This is a fault in Sluice; please report it"
              .formatted(target.path(), written, expected));
    }
    try (FileStore store =
        FileStores.open(execution.project().folder(), target.connection(), load.step().origin())) {
      String path = pathIn(store, target);
      String ticket = store.reserve(path);
      execution.write(
          session -> moves.plan(session, new FileMove(target.connection(), ticket, path, null)));
      store.upload(ticket, path, content);
    }
  }

  /**
   * Only a run's whole file replaces another. A review's replay has its run's id, and is numbered.
   */
  private String pathIn(FileStore store, FileTarget target) {
    String wanted = target.pathOf(load.run().parameters().values(), load.replays());
    String path = wanted;
    for (int number = 2; !load.clears() && store.find(path).isPresent(); number++) {
      path = wanted.replaceFirst("\\.\\w+$", "-" + number + "$0");
    }
    return path;
  }

  private long write(Session session, FileTarget target, Path content) {
    List<Field> fields =
        load.transform().filled().stream()
            .map(MappedColumn::column)
            .map(
                column ->
                    new Field(
                        column.name(), column.type(), load.conversions().isJson(column.type())))
            .toList();
    AtomicLong written = new AtomicLong();
    try (ExportFormat.Rows file = ExportFormat.of(target).open(content, fields, target)) {
      session.stream(
          new ExportedRows(judgement.delta(load)).query(),
          rows ->
              rows.forEach(
                  row -> {
                    session.throwIfCancelled();
                    add(file, row);
                    written.incrementAndGet();
                  }));
      file.finish();
    } catch (IOException e) {
      throw DocumentCopies.unwritable(e);
    } catch (UncheckedIOException e) {
      throw DocumentCopies.unwritable(Objects.requireNonNull(e.getCause()));
    }
    return written.get();
  }

  private static void add(ExportFormat.Rows file, List<@Nullable String> row) {
    try {
      file.add(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
