package io.sluice.core.rows.staged;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.input.SpellingsSettledException;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.values.Reading;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.RowLoader;
import io.sluice.core.rows.SparseLoad;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.step.WorkTable;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Bulk-loads a file's or another database's rows into staging. That may leave it bare, so the
 * stored plan must be read again afterwards.
 */
public final class TextStaging {
  /** Every row of a file has these, so that a clean one needs no change of its table. */
  private static final Set<String> USUAL = Set.of(SystemColumn.LINE.sql(), SystemColumn.FILE.sql());

  private final Execution execution;
  private final PlannedStep load;
  private final TextSource source;
  private final RowEncoder encoder;
  private final MessageDigest digest = Digests.sha256();
  private long rows;
  private boolean leavesNotes = true;
  private boolean isPart;

  /** The rows that are committed, and a fingerprint of them. */
  record Checkpoint(long rows, String fingerprint) {}

  public TextStaging(Execution execution, PlannedStep load, TextSource source) {
    this.execution = execution;
    this.load = load;
    this.source = source;
    Input input = load.plan().input();
    int width = input.columns().size() - input.absences().lost().size();
    this.encoder = new RowEncoder(load, sourceReadings(), width);
  }

  public TextStaging ofPart() {
    isPart = true;
    return this;
  }

  /** For a part whose notes are yet to be joined with the others'. */
  public TextStaging withoutNotes() {
    leavesNotes = false;
    return this;
  }

  /**
   * Stages every row, or under {@code resume} those after the checkpoint, and returns their number.
   */
  public long stage() {
    Optional<Checkpoint> checkpoint =
        execution.attempt().checkpoint(Checkpoint.class).filter(found -> found.rows() > 0);
    if (load.resumes() && checkpoint.isPresent()) {
      try (TextRows reader = open(true)) {
        if (skipTo(checkpoint.get(), reader)) {
          return copy(reader);
        }
      }
    }
    try (TextRows reader = open(false)) {
      return copy(reader);
    } catch (SpellingsSettledException e) {
      try (TextRows reader = open(true)) {
        return copy(reader);
      }
    }
  }

  private TextRows open(boolean surveyFirst) {
    rows = 0;
    digest.reset();
    digest.update(Json.write(load.plan().input()).getBytes(StandardCharsets.UTF_8));
    return source.open(sourceReadings(), surveyFirst);
  }

  /** Passes over the committed rows, and says whether the source still starts with them. */
  private boolean skipTo(Checkpoint checkpoint, TextRows reader) {
    while (rows < checkpoint.rows() && reader.next()) {
      next(reader);
    }
    return checkpoint().equals(checkpoint)
        && execution.commit(
                session -> session.number("select count(*) from " + StagedRows.table(load)))
            == rows;
  }

  private long copy(TextRows reader) {
    long chunk = load.resumes() ? load.step().recovery().commitEvery() : Long.MAX_VALUE;
    while (execution.commit(session -> copy(session, reader, chunk))) {
      execution.attempt().stopIfRequested();
    }
    return rows;
  }

  /** Copies one chunk, and says whether there may be more. */
  private boolean copy(Session session, TextRows reader, long chunk) {
    Consumer<RowLoader.Sink> chunkOfRows =
        sink -> {
          for (long left = chunk; left > 0 && reader.next(); left--) {
            sink.add(next(reader));
          }
        };
    long copied = load.resumes() ? append(session, chunkOfRows) : fill(session, chunkOfRows);
    if (load.resumes()) {
      execution.attempt().saveCheckpoint(session, checkpoint());
    }
    if (copied < chunk && leavesNotes) {
      reader.notes().forEach(note -> execution.log().note(session, note));
    }
    return copied == chunk;
  }

  private long append(Session session, Consumer<RowLoader.Sink> chunk) {
    WorkTable table = StagedRows.table(load);
    List<Column> columns = StagedRows.columns(load);
    if (rows == 0) {
      table.create(session, columns);
    }
    return new RowLoader(session, table.name(), columns).load(chunk);
  }

  /** Parts keep all columns, so that their tables are alike. */
  private long fill(Session session, Consumer<RowLoader.Sink> all) {
    WorkTable table = StagedRows.table(load);
    List<Column> columns = StagedRows.columns(load);
    table.drop(session);
    SparseLoad sparse =
        new SparseLoad(
            session,
            table.name(),
            table.durability(),
            columns,
            column -> !isPart && StagedRows.isOptional(column) && !USUAL.contains(column.name()));
    long copied = RowLoader.feed(session, sparse, all);
    if (!isPart) {
      List<String> extras =
          sparse.stored().stream().filter(StagedRows::isOptional).map(Column::name).toList();
      execution.state().put(session, StepState.PLAN, load.plan().bareExcept(extras));
    }
    return copied;
  }

  private @Nullable String[] next(TextRows reader) {
    @Nullable String[] row = encoder.encode(reader);
    row[SystemColumn.ROW.position()] = Long.toString(++rows);
    if (load.resumes()) {
      StringBuilder text = new StringBuilder();
      for (String value : row) {
        // No value holds U+0000, so it can end each one.
        text.append(value == null ? "" : "=").append(value == null ? "" : value).append('\0');
      }
      digest.update(text.toString().getBytes(StandardCharsets.UTF_8));
    }
    return row;
  }

  private Checkpoint checkpoint() {
    return new Checkpoint(rows, HexFormat.of().formatHex(Digests.soFar(digest)));
  }

  /** The readings of the columns that the source has. */
  private List<Reading> sourceReadings() {
    Input input = load.plan().input();
    return input.readings().stream()
        .filter(reading -> !input.absences().lost().contains(reading.column()))
        .toList();
  }
}
