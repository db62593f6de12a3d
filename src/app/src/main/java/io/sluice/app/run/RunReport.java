package io.sluice.app.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.Table;
import io.sluice.app.steward.ErrorJson;
import io.sluice.app.steward.Words;
import io.sluice.core.Plurals;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.review.OpenReview;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.ReasonCount;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunListing;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Shows how a run stands: its counts, its top reasons, and what to type next. */
public final class RunReport {
  private static final int TOP_REASONS = 5;
  private static final int BAD_ROWS_SHOWN = 20;
  private static final Set<Count> ALWAYS_SHOWN =
      EnumSet.of(Count.READ, Count.INSERTED, Count.REJECTED);

  private final Project project;
  private final RunResult result;
  private final RunSummary run;

  record DryRunJson(
      @JsonUnwrapped RunJson.Outcome outcome,
      @JsonProperty("bad_rows") List<ErrorJson.Row> badRows) {}

  public RunReport(Project project, RunResult result) {
    this.project = project;
    this.result = result;
    this.run = result.run();
  }

  /** The exit status of a command that waited for the run. */
  public ExitStatus exitStatus() {
    return switch (run.status()) {
      case SUCCESS, WARNING, SKIPPED -> ExitStatus.OK;
      case ERROR, ABORTED -> ExitStatus.ERROR;
      case RUNNING, SUSPENDED -> ExitStatus.SUSPENDED;
    };
  }

  /** The whole report, as JSON or as text. */
  public void show(Output output) {
    List<ErrorRow> badRows = badRowsOfDryRun();
    output.document(
        run.mode().isDry()
            ? new DryRunJson(result.json(), badRows.stream().map(ErrorJson::row).toList())
            : result);
    outcome(output);
    if (!badRows.isEmpty()) {
      Table table = new Table("step", "where", "row", "why");
      badRows.forEach(
          row -> table.row(row.step(), row.source(), Words.values(row.values()), row.why()));
      output.line("");
      output.table(table);
    }
    nextCommands().ifPresent(next -> output.line("\n" + next));
    if (output.json() && (run.status() == Status.SUSPENDED || isResumable())) {
      output.note(
          (Objects.toString(run.message(), "") + "\n" + nextCommands().orElseThrow()).strip());
    }
  }

  /** For a run that cannot be taken further, since its mapping goes. */
  public void showWithoutAdvice(Output output) {
    output.document(result);
    outcome(output);
  }

  /** The text, without advice. */
  public void outcome(Output output) {
    if (output.json()) {
      return;
    }
    output.line(heading() + "\n");
    output.table(counts());
    for (StepResult step : result.steps()) {
      if (step.message() != null) {
        output.line("%n%s: %s".formatted(step.name(), step.message()));
      }
    }
    notes(output);
    if (run.status() == Status.ERROR || run.status() == Status.ABORTED) {
      remaining(output);
    }
    if (run.message() != null) {
      output.line("\n" + run.message());
    }
    // A suspended run's database may be out of reach.
    if (run.status().hasEnded() && hasBadRows()) {
      reasons(output);
    }
  }

  static String waysOn(RunSummary run) {
    return "Carry on with `sluice resume %s`, or give up with `sluice abort %s`."
        .formatted(run.mapping(), run.mapping());
  }

  /** Such as {@code 0.4 s} or {@code 1 h 05 min}. */
  static String duration(Duration time) {
    if (time.toHours() > 0) {
      return String.format(Locale.ROOT, "%d h %02d min", time.toHours(), time.toMinutesPart());
    }
    return time.toMinutes() > 0
        ? String.format(Locale.ROOT, "%d min %02d s", time.toMinutes(), time.toSecondsPart())
        : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }

  private String heading() {
    String kind =
        switch (run.mode()) {
          case RUN -> "Run";
          case REPLAY -> "Replay";
          case DRY_RUN -> "Dry run";
          case DRY_REPLAY -> "Dry replay";
          case UNDO -> "Undo";
          case DRY_UNDO -> "Dry undo";
        };
    Instant end = run.endedAt();
    return "%s %s of %s: %s%s"
        .formatted(
            kind,
            run.id(),
            run.mapping(),
            run.status().label(),
            end == null ? "" : " after " + duration(Duration.between(run.startedAt(), end)));
  }

  private Table counts() {
    List<Count> shown =
        Arrays.stream(Count.values())
            .filter(count -> ALWAYS_SHOWN.contains(count) || total(result, count) > 0)
            .toList();
    Table table =
        new Table(
            Stream.concat(Stream.of("step", "status"), shown.stream().map(Count::label)).toList());
    for (StepResult step : result.steps()) {
      List<Object> row =
          new ArrayList<>(List.of(step.name(), RunJson.standing(result, step).label()));
      shown.forEach(count -> row.add(step.counts().of(count)));
      table.row(row.toArray());
    }
    return table;
  }

  private void remaining(Output output) {
    for (RunJson.Step step : new RunListing(project).json(result).steps()) {
      if (step.remaining() > 0) {
        output.line(
            "%s: %d of %s neither written nor rejected"
                .formatted(
                    step.counted().name(), step.remaining(), Plurals.count(step.staged(), "row")));
      }
    }
  }

  private void notes(Output output) {
    if (!result.notes().isEmpty()) {
      output.line("");
    }
    for (StepResult step : result.steps()) {
      result.notesOf(step.name()).forEach(note -> output.line(step.name() + ": " + note.text()));
    }
  }

  private void reasons(Output output) {
    List<ReasonCount> reasons = new AuditTrail(project).topReasons(run, TOP_REASONS);
    if (!reasons.isEmpty()) {
      Table table = new Table("step", "reason", "check", "rows");
      reasons.forEach(
          reason -> table.row(reason.step(), reason.kind(), reason.check(), reason.rows()));
      output.line("");
      output.table(table);
    }
  }

  /** The first of them. A suspended run's database may be out of reach. */
  private List<ErrorRow> badRowsOfDryRun() {
    if (!run.mode().isDry() || !run.status().hasEnded() || !hasBadRows()) {
      return List.of();
    }
    Selection traced =
        new Selection(Set.of(ErrorState.TRACED), List.of(), null, run.id(), null, null, Map.of());
    return new ErrorReader(project)
        .page(new AuditTrail(project).mapping(run), traced, 0, BAD_ROWS_SHOWN)
        .rows();
  }

  private Optional<String> nextCommands() {
    String mapping = run.mapping();
    if (run.status() == Status.SUSPENDED) {
      // Its message names the ways on.
      return Optional.of(
          OpenReview.isMessage(run.message())
              ? "See the bad rows with `sluice errors list %s --run %s`."
                  .formatted(mapping, run.id())
              : waysOn(run));
    }
    boolean dry = run.mode().isDry();
    String unchanged = dry ? "Nothing was changed. " : "";
    Optional<String> resume =
        Optional.of(
                "Once the cause is mended, `sluice resume %s` carries on from where the run failed."
                    .formatted(run.id()))
            .filter(advice -> isResumable());
    if (hasBadRows()) {
      boolean traced = dry || run.status() == Status.ERROR;
      return Optional.of(
          "%sSee the bad rows with `sluice errors list %s%s`."
                  .formatted(unchanged, mapping, traced ? " --run " + run.id() : "")
              + resume.map("\n"::concat).orElse(""));
    }
    return dry ? Optional.of(unchanged.strip()) : resume;
  }

  private boolean isResumable() {
    return new FailedRuns(project).isResumable(run);
  }

  private boolean hasBadRows() {
    return total(result, Count.REJECTED) + total(result, Count.HELD) > 0;
  }

  static long total(RunResult result, Count count) {
    return result.steps().stream().mapToLong(step -> step.counts().of(count)).sum();
  }
}
