package io.sluice.core.position;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.StoredValues;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads a half-open range of a watermark's column again. It neither reads nor moves the mark, and
 * remembers no rows. Bounds are canonical text, and null for an open end.
 */
public record Backfill(MarkColumn column, @Nullable String since, @Nullable String until) {
  /** That of a load with a watermark, in a run that is given a range. */
  public static Optional<Backfill> of(PlannedStep load) {
    RunRequest.Range range = load.run().request().range();
    return range == null
        ? Optional.empty()
        : MarkColumn.of(load)
            .map(
                column ->
                    new Backfill(
                        column,
                        bound(column, "since", range.since()),
                        bound(column, "until", range.until())));
  }

  private static @Nullable String bound(MarkColumn column, String option, @Nullable String given) {
    String canonical = StoredValues.convert(given, column.type());
    if (given != null && canonical == null) {
      throw SluiceException.invalid(
          "--%s is '%s', but the watermark of step '%s' is on %s, which is %s. Give a value of that type"
              .formatted(
                  option, given, column.load().step().name(), column.name(), column.type().sql()));
    }
    return canonical;
  }

  /** Refuses a range that holds no value. */
  public void requireValues(Session session) {
    if (since != null && until != null && !column.isAbove(session, until, since)) {
      throw SluiceException.invalid(
          "No value is at least %s and below %s. --until is the first value that is left out, so it must be above --since"
              .formatted(since, until));
    }
  }

  /** Refuses a range whose rows an append would add twice, now or in the next run. */
  public void requireNoDoubles(Session session) {
    PlannedStep load = column.load();
    if (!load.strategy().doublesRepeatedRows() || load.step().file() != null) {
      return;
    }
    requireBelowMarks(session);
    TableShape target = load.plan().target();
    if (target.uniqueKeys().stream()
        .anyMatch(key -> load.plan().keys().names().containsAll(key.columns()))) {
      return;
    }
    int input = load.plan().input().names().indexOf(column.name());
    MappedColumn marked =
        load.transform().filled().stream()
            .filter(filled -> filled.direct() && filled.inputs().equals(List.of(input)))
            .filter(filled -> filled.column().type().kind() == column.type().kind())
            .findFirst()
            .orElseThrow(
                () ->
                    refusal(
                        "%s has no key, and no column that takes %s as it is, so nothing tells which rows it has already. Give it a key, and use incremental_update"
                            .formatted(load.step().target(), column.name())));
    String within = condition(load.syntax().quote(marked.name()), until);
    if (session.exists("%s where %s".formatted(load.syntax().table(target.name()), within))) {
      throw refusal(
          "%s has no key, and would get the rows with %s twice. Delete those first; or give it a key, and use incremental_update"
              .formatted(load.step().target(), inWords(marked.name())));
    }
  }

  private void requireBelowMarks(Session session) {
    PlannedStep load = column.load();
    List<String> per = Objects.requireNonNullElse(column.option().per(), List.of());
    Optional<String> next =
        (WorkSchema.exists(session)
                ? Watermarks.positions(session, load).all()
                : List.<Positions.Stored>of())
            .stream()
                .filter(stored -> per.stream().allMatch(name -> hasThisValue(stored.basis(), name)))
                .findFirst()
                .map(Positions.Stored::mark)
                .map(Mark::windowStart);
    if (next.isEmpty()) {
      throw refusal(
          "it has no mark yet, so its next run would append the same rows again. Run it without a range");
    }
    if (until == null || column.isAbove(session, until, next.get())) {
      throw refusal(
          "its next run reads from %s on, and would append those rows again. Give --until %1$s at most"
              .formatted(next.get()));
    }
  }

  private boolean hasThisValue(@Nullable Basis basis, String parameter) {
    return basis == null
        || Objects.equals(
            basis.parameters().get(parameter),
            column.load().run().parameters().value(parameter).text());
  }

  /**
   * The least value that need not be read, or null. Where the source may have several rows for a
   * key, an update must see those after the range too.
   */
  public @Nullable String readsBelow(SourceDatabase source) {
    PlannedStep load = column.load();
    List<String> feeders = load.plan().keys().feeders().direct();
    boolean oneRowEach =
        load.step()
            .source()
            .tableName()
            .flatMap(name -> source.ask(session -> session.dialect().catalog().find(session, name)))
            .map(TableShape::primaryKey)
            .filter(key -> !key.isEmpty() && feeders.containsAll(key))
            .isPresent();
    return overwrites() && !oneRowEach ? null : until;
  }

  /** The condition that a value is at least {@link #since}, and below a bound if there is one. */
  public String condition(String value, @Nullable String below) {
    return Sql.and(
        since == null ? value + " is not null" : value + " >= " + column.literal(since),
        below == null ? Sql.TRUE : value + " < " + column.literal(below));
  }

  /** Drops the staged rows that are outside the range or out of date, and returns their number. */
  long dropOthers(Session session, StepLog log) {
    PlannedStep load = column.load();
    column.requireNoSpelledValues(session);
    requireNoDoubles(session);
    long outdated = overwrites() && until != null ? dropOutdated(session, until) : 0;
    if (outdated > 0) {
      log.note(
          session,
          Note.count(
              "outdated rows",
              "Not loaded again: %s whose key has a newer row after the range"
                  .formatted(Plurals.count(outdated, "row"))));
    }
    log.note(
        session,
        Note.count(
            "backfill",
            "Backfill of %s. The watermark stays where it is".formatted(inWords(column.name()))));
    return outdated
        + session.execute(
            "delete from %s where %s is null or not (%s)"
                .formatted(
                    StagedRows.table(load), column.staged(), condition(column.staged(), until)));
  }

  private long dropOutdated(Session session, String end) {
    PlannedStep load = column.load();
    WorkTable outdated = load.table("outdated");
    outdated.fill(
        session,
        """
        select sl_row from (
          select sl_row, %1$s as sl_value, max(%1$s) over (partition by %2$s) as sl_newest from %3$s staged) keyed
        where %4$s and sl_newest >= %5$s"""
            .formatted(
                column.staged(),
                load.syntax().hash(load.plan().keys().sourceKey()),
                StagedRows.asStaged(load),
                condition("sl_value", end),
                column.literal(end)));
    return session.execute(
        "delete from %s where sl_row in (select sl_row from %s)"
            .formatted(StagedRows.table(load), outdated));
  }

  /** A history puts an old row in its place instead. */
  private boolean overwrites() {
    Strategy strategy = column.load().strategy();
    return strategy.matchesByKey() && strategy.time().isEmpty();
  }

  private String inWords(String name) {
    return name
        + (since == null ? "" : " from " + since)
        + (until == null ? "" : " up to, and without, " + until);
  }

  private SluiceException refusal(String reason) {
    return SluiceException.invalid(
        "Step '%s' appends, and cannot load this range again: %s"
            .formatted(column.load().step().name(), reason));
  }
}
