package io.sluice.core.position;

import io.sluice.core.database.Commits;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Keys;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles the {@link Window} of a run, from the stored mark and the state of the source. */
public final class WindowOpening {
  /** No clock shows an earlier time, so a column without a zone cannot be behind it. */
  private static final ZoneOffset WESTMOST = ZoneOffset.ofHours(-12);

  private static final ZoneOffset EASTMOST = ZoneOffset.ofHours(14);

  private final Execution execution;
  private final MarkColumn column;
  private final PlannedStep load;
  private final SourceDatabase source;
  private final Claim claim;
  private final List<Note> notes = new ArrayList<>();

  /**
   * The source just before it is read.
   *
   * @param lateCommits of a table in which they can be told
   */
  private record Sighting(
      Instant now, List<String> primaryKey, @Nullable LateCommits lateCommits) {}

  private WindowOpening(Execution execution, MarkColumn column, SourceDatabase source) {
    this.execution = execution;
    this.column = column;
    this.load = column.load();
    this.source = source;
    Claim found =
        new Claiming(execution, Positions.Kind.WATERMARK, basis(), column.option().per(), source)
            .claim();
    this.claim = load.run().request().full() ? found.anew() : found;
    Claiming.remark(claim).ifPresent(notes::add);
  }

  /**
   * The window of a load that reads its source by a watermark, unless it is a backfill. It is
   * stored for later phases.
   */
  public static Optional<Window> open(
      Execution execution, PlannedStep load, SourceDatabase source) {
    return MarkColumn.of(load)
        .filter(column -> Backfill.of(load).isEmpty())
        .map(column -> new WindowOpening(execution, column, source))
        .map(opening -> opening.store(opening.ofSource()));
  }

  /** The same for a load that takes an extract which was read after a moment. */
  public static void openKept(Execution execution, PlannedStep load, Instant readAfter) {
    MarkColumn.of(load)
        .map(column -> new WindowOpening(execution, column, SourceDatabase.SILENT))
        .ifPresent(opening -> opening.store(opening.ofKeptExtract(readAfter)));
  }

  private Window ofSource() {
    Sighting seen =
        source
            .ask(this::sight)
            .orElse(new Sighting(load.database().clock().instant(), List.of(), null));
    LateCommits late = seen.lateCommits();
    Mark.Memory memory =
        new Mark.Memory(
            late == null ? null : late.horizon(),
            late != null && load.strategy().doublesRepeatedRows(),
            identity(seen.primaryKey()));
    String present = column.at(seen.now(), late == null ? WESTMOST : ZoneOffset.UTC);
    Mark mark = claim.mark();
    if (mark == null || mark.value() == null || mark.windowStart() == null) {
      return new Window(claim, null, null, null, null, present, memory);
    }
    // Only an earlier release can have left a mark that is no number, or lies in the future.
    boolean noNumber = column.type().kind().isNumber() && mark.value().matches("(?i).*n.*");
    String reached = noNumber ? null : isAbove(mark.value(), present) ? present : mark.value();
    Window allRows = new Window(claim, reached, null, null, null, present, memory);
    if (reached == null
        || (claim.earlier() == null && isAbove(mark.value(), column.at(seen.now(), EASTMOST)))) {
      if (load.strategy().matchesByKey()) {
        return allRows;
      }
      notes.add(
          Note.warning(
              "The watermark stood so high that it hid new rows, and is now set back. To load those rows, empty the target and run with --full"));
      return new Window(claim, reached, null, null, mark.windowStart(), present, memory);
    }
    Mark.Memory earlier = mark.memory();
    String loadedBelow = earlier.allRows() ? null : mark.windowStart();
    if (late != null && memory.allRows() && !earlier.allRows()) {
      // From now on a changed row must be told from a late one, so all are read to be remembered.
      return new Window(claim, reached, null, null, loadedBelow, present, memory);
    }
    if (late == null || claim.earlier() == null) {
      String from = column.lookBack(reached, late == null);
      return new Window(claim, reached, from, null, loadedBelow, present, memory);
    }
    Commits.Horizon since = earlier.horizon();
    String from = mark.windowStart();
    return since == null || !Objects.equals(earlier.identity(), memory.identity())
        ? allRows
        : late.query(load, since, from)
            .map(query -> new Window(claim, reached, from, query, null, present, memory))
            .orElse(allRows);
  }

  /** The horizon stays, so the next run looks at all that the source has got since. */
  private Window ofKeptExtract(Instant readAfter) {
    String present = column.at(readAfter, WESTMOST);
    Mark mark = claim.mark();
    if (mark != null) {
      return new Window(
          claim, mark.value(), mark.windowStart(), null, null, present, mark.memory());
    }
    boolean isAll = !claim.startsAnew() && load.strategy().doublesRepeatedRows();
    return new Window(
        claim, null, null, null, null, present, new Mark.Memory(null, isAll, identity(List.of())));
  }

  private Window store(Window window) {
    execution.write(
        session -> {
          execution.state().put(session, Window.PART, window);
          notes.forEach(note -> execution.log().note(session, note));
        });
    return window;
  }

  private Optional<Sighting> sight(Session session) {
    // Sessions are in UTC.
    Instant now =
        session
            .first(
                "select " + session.dialect().syntax().now(),
                row -> row.getObject(1, LocalDateTime.class))
            .orElseThrow()
            .toInstant(ZoneOffset.UTC);
    Optional<TableShape> table =
        load.step()
            .source()
            .tableName()
            .flatMap(name -> session.dialect().catalog().find(session, name));
    return Optional.of(
        new Sighting(
            now,
            table.map(TableShape::primaryKey).orElse(List.of()),
            table.flatMap(found -> lateCommits(session, found)).orElse(null)));
  }

  private Optional<LateCommits> lateCommits(Session session, TableShape table) {
    TableColumn marked =
        InputNames.find(table.columns(), TableColumn::name, column.name()).orElseThrow();
    return session
        .dialect()
        .catalog()
        .commits()
        .flatMap(
            commits ->
                commits
                    .horizon(session, table.name())
                    .map(
                        horizon ->
                            new LateCommits(
                                session.dialect(), commits, table.name(), marked, horizon)));
  }

  private @Nullable List<String> identity(List<String> primaryKey) {
    if (load.strategy().matchesByKey()) {
      return null;
    }
    Keys.Feeders feeders = load.plan().keys().feeders();
    return load.plan().keys().isEmpty()
        ? primaryKey
        : Stream.concat(feeders.direct().stream(), feeders.indirect().stream()).sorted().toList();
  }

  private boolean isAbove(String value, @Nullable String other) {
    return other != null && load.database().read(session -> column.isAbove(session, value, other));
  }

  private Basis basis() {
    LoadStep step = load.step();
    String connection = step.source().connection();
    return new Basis(
        connection == null || connection.equals(load.database().name()) ? "" : connection,
        step.source().tableName().orElse(null),
        step.source().querySql().map(Mentions::plain).orElse(""),
        step.target(),
        Basis.filterOf(step),
        Basis.parametersOf(execution.mapping(), step, load.run(), column.option().per()));
  }
}
