package io.sluice.core.delivery;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.step.Execution;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A step's moves of files, which no transaction can hold. Each is planned before the load, falls
 * due with its commit, and stays in the table {@code file_moves} until it has been made.
 */
public record FileMoves(Execution execution) {
  private static final String OF_STEP = " where mapping = ? and step_name = ?";

  private enum State {
    PLANNED,
    DUE,
    /** An upload may have been published by now. */
    BEGUN
  }

  private record Row(String id, State state, FileMove move) {}

  /** Whether a step can have any. */
  private static boolean concern(LoadStep step) {
    return step.file() != null
        || step.source().text().map(file -> file.delivery().archive()).isPresent();
  }

  /** Makes the planned moves due, in the transaction that ends their load. */
  public void commit(Session session) {
    RunRequest request = execution.run().request();
    if (concern(execution.step())) {
      String runId = execution.run().runId();
      session.execute(
          "update %s set state = 'DUE'%s and state = 'PLANNED' and run_id in (?, ?)"
              .formatted(table(), OF_STEP),
          execution.run().mapping(),
          execution.step().name(),
          runId,
          Objects.requireNonNullElse(request.reuse(), runId));
    }
  }

  /**
   * Makes the moves that are due. One that is refused stays due, and if it is an upload, suspends
   * the run.
   */
  public void afterLoad() {
    if (!concern(execution.step()) || execution.run().request().mode().isDry()) {
      return;
    }
    try {
      settleUploads();
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.FAILED
          && due().stream().anyMatch(move -> move.loaded() == null)) {
        throw new SluiceException(SluiceException.Kind.NEEDS_ATTENTION, e.getMessage(), e);
      }
      report(Status.ERROR, e, "");
    }
    try {
      // Those that are only planned wait for a resume, or for a run that reuses the extract.
      carryOut(row -> row.move().loaded() != null && row.state() != State.PLANNED);
    } catch (SluiceException e) {
      report(Status.WARNING, e, " The step's next run archives what is left, before it reads.");
    }
  }

  /**
   * Makes the moves that earlier runs have left, and forgets those of loads that did not commit.
   */
  void catchUp() {
    carryOut(row -> true);
  }

  /** Publishes the uploads that are due, and withdraws those of loads that did not commit. */
  void settleUploads() {
    carryOut(row -> row.move().loaded() == null);
  }

  List<FileMove> due() {
    return rows().stream().filter(row -> row.state() != State.PLANNED).map(Row::move).toList();
  }

  void plan(Session session, FileMove move) {
    session.execute(
        "insert into %s (move_id, mapping, step_name, run_id, state, planned_at, details) values (?, ?, ?, ?, 'PLANNED', ?, ?)"
            .formatted(table()),
        UUID.randomUUID().toString(),
        execution.run().mapping(),
        execution.step().name(),
        execution.run().runId(),
        session.database().now(),
        Json.write(move));
  }

  private void carryOut(Predicate<Row> wanted) {
    Map<Optional<String>, FileStore> stores = new HashMap<>();
    try {
      for (Row row : rows().stream().filter(wanted).toList()) {
        FileMove move = row.move();
        boolean isUpload = move.loaded() == null;
        Supplier<FileStore> store =
            () ->
                stores.computeIfAbsent(
                    Optional.ofNullable(move.connection()),
                    name ->
                        FileStores.open(
                            execution.project().folder(),
                            move.connection(),
                            execution.step().origin()));
        if (isUpload && row.state() == State.DUE) {
          execution
              .attempt()
              .commit(
                  session ->
                      session.execute(
                          "update %s set state = 'BEGUN' where move_id = ?".formatted(table()),
                          row.id()));
        }
        // Behind the fence, so that a worker which has been replaced moves nothing.
        boolean lost = execution.attempt().commit(session -> !make(session, row, store));
        if (lost && row.state() == State.DUE) {
          throw SluiceException.failed(
              "Someone removed the upload of %s before it was put in place. Run again; under a watermark or 'once', with --full."
                  .formatted(move.to()));
        }
      }
    } finally {
      stores.values().forEach(FileStore::close);
    }
  }

  /** Returns false if an upload was not there to be published. */
  private boolean make(Session session, Row row, Supplier<FileStore> store) {
    FileMove move = row.move();
    session.execute("delete from %s where move_id = ?".formatted(table()), row.id());
    if (move.loaded() != null) {
      if (row.state() != State.PLANNED) {
        new Archiving(execution).move(session, store.get(), move, move.loaded());
      }
      return true;
    }
    if (row.state() == State.PLANNED) {
      try {
        store.get().withdraw(move.from(), move.to());
      } catch (SluiceException e) {
        execution
            .log()
            .note(
                session,
                Note.count("upload", "An unfinished upload is left over. " + e.getMessage()));
      }
      return true;
    }
    return store.get().publish(move.from(), move.to());
  }

  private void report(Status status, SluiceException cause, String outlook) {
    if (cause.kind() == SluiceException.Kind.TRANSIENT) {
      throw cause;
    }
    String fault = cause.getMessage();
    execution
        .attempt()
        .commit(
            session -> {
              StepResult step = execution.log().read(session).orElseThrow();
              if (step.status() != Status.ERROR
                  && !String.valueOf(step.message()).contains(fault)) {
                String before = step.message() == null ? "" : step.message() + " ";
                execution.log().end(session, status, before + fault + outlook, step.counts());
              }
              return step;
            });
  }

  private List<Row> rows() {
    return execution
        .database()
        .read(
            session ->
                session.list(
                    "select move_id, state, details from %s%s order by planned_at, move_id"
                        .formatted(table(), OF_STEP),
                    row ->
                        new Row(
                            row.getString(1),
                            State.valueOf(row.getString(2)),
                            Json.read(row.getString(3), FileMove.class)),
                    execution.run().mapping(),
                    execution.step().name()));
  }

  private String table() {
    return execution.database().work("file_moves");
  }
}
