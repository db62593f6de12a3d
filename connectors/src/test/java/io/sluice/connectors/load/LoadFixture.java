package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepFailedException;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.LoadPhases;
import io.sluice.core.load.Phase;
import io.sluice.core.load.PhaseResult;
import io.sluice.core.load.Validation;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunRecords;
import io.sluice.core.tablecheck.TableCheckJob;
import io.sluice.core.target.upsert.SecondDeletes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * A project with one mapping, {@code m}, whose load steps it runs without an engine: it follows the
 * strategy's BPMN model, and delivers every job twice.
 */
public final class LoadFixture implements AutoCloseable {
  private static final AtomicLong KEYS = new AtomicLong();

  private final TestDatabase database;
  private final Path folder;
  private final Project project;
  private final Map<Phase, Runnable> before = new EnumMap<>(Phase.class);
  private final List<Phase> phases = new ArrayList<>();
  private String runId = "";
  private LoadPhases.Call call;
  private StrategyModel model;

  /** The caller closes the database, and deletes the folder. */
  public LoadFixture(TestDatabase database, Path folder) {
    this(database, folder, "");
  }

  public LoadFixture(TestDatabase database, Path folder, String moreConnections) {
    this.database = database;
    this.folder = folder;
    write(
        "sluice.yaml",
        "connections:\n  dw: " + database.connectionYaml() + "\n  " + moreConnections);
    this.project = Project.open(folder);
  }

  public Project project() {
    return project;
  }

  public Mapping mapping() {
    return project.folder().mapping("m");
  }

  public void write(String file, String text) {
    try {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.writeString(folder.resolve(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes {@code a.csv}. */
  public void csv(String... lines) {
    write("a.csv", String.join("\n", lines) + "\n");
  }

  /** Writes the mapping, on the connection {@code dw}. */
  public void define(String yaml) {
    write("mappings/m.yaml", "connection: dw\n" + yaml);
  }

  /** Makes the mapping one step, {@code s}, given as the inside of a YAML flow mapping. */
  public void step(String options) {
    define("steps:\n  - {name: s, " + options.replace('\n', ' ') + "}\n");
  }

  /** Runs this once, just before the next job of a phase. */
  public void before(Phase next, Runnable action) {
    before.put(next, action);
  }

  public StepResult run() {
    return last(run(request(RunRequest.Mode.RUN)));
  }

  public StepResult replay() {
    return last(run(request(RunRequest.Mode.REPLAY)));
  }

  public StepResult dryRun() {
    return last(run(request(RunRequest.Mode.DRY_RUN)));
  }

  /** Runs every load and check step, whatever becomes of those before it. */
  public List<StepResult> run(RunRequest request) {
    Mapping mapping = mapping();
    Validation.validate(project, mapping, request);
    runId = "run-" + KEYS.incrementAndGet();
    phases.clear();
    project.prepared("dw").write(new RunDefinition(runId, "m", mapping.text(), request)::insert);

    for (LoadStep step : mapping.loadSteps()) {
      call =
          new LoadPhases.Call(
              "dw", runId, step.name(), KEYS.incrementAndGet(), KEYS.incrementAndGet(), 0);
      model = new StrategyModel(step.strategy());
      proceed();
    }
    Database dw = project.database("dw");
    for (CheckStep step : mapping.checkSteps()) {
      long jobKey = KEYS.incrementAndGet();
      Stream.of(1, 2)
          .forEach(
              delivery ->
                  TableCheckJob.of(dw, runId, step.name())
                      .orElseThrow()
                      .perform(jobKey, false, new Cancellation()));
    }
    new SecondDeletes(dw, runId).perform();
    List<StepResult> results =
        dw.read(session -> new RunRecords(session, runId).result().steps()).stream()
            .filter(result -> !(mapping.step(result.name()) instanceof SqlStep))
            .toList();
    end("success");
    return results;
  }

  /** Goes on with the job that an exception interrupted, to the end of its step and run. */
  public StepResult resume() {
    updateRun("stop_requested = false");
    StepResult result = proceed();
    end("success");
    return result;
  }

  public void abort() {
    end("aborted");
  }

  public void requestStop() {
    updateRun("stop_requested = true");
  }

  public String runId() {
    return runId;
  }

  /** The jobs of the last run. */
  public List<Phase> phases() {
    return phases;
  }

  public List<ErrorRow> errors() {
    return errors(Selection.OPEN);
  }

  public List<ErrorRow> traced() {
    return errors(
        new Selection(Set.of(ErrorState.TRACED), List.of(), null, runId, null, null, Map.of()));
  }

  public List<ErrorRow> errors(Selection selection) {
    List<ErrorRow> rows = new ArrayList<>();
    new ErrorReader(project).forEach(mapping(), selection, 0, Long.MAX_VALUE, rows::add);
    return rows;
  }

  /** Fixes the open rows that have a value, given as {@code column=value} like the changes. */
  public void fix(String which, String... changes) {
    editor().fix(having(which), Selection.pairs(List.of(changes)), /* whole= */ true);
  }

  public void discard(String which) {
    editor().discard(having(which));
  }

  public ErrorEditor editor() {
    return new ErrorEditor(project, mapping(), "steward");
  }

  public static RunRequest request(RunRequest.Mode mode) {
    return new RunRequest(mode, Map.of(), null, false, null);
  }

  @Override
  public void close() {
    project.close();
  }

  private StepResult proceed() {
    while (true) {
      Phase phase = model.phase();
      Optional.ofNullable(before.remove(phase)).ifPresent(Runnable::run);
      phases.add(phase);
      Optional<PhaseResult> result = deliver(phase);
      assertThat(deliver(phase)).as("a second delivery of " + phase).isEqualTo(result);
      if (phase == Phase.DROP) {
        return result.orElseThrow().step();
      }
      result.ifPresentOrElse(model::complete, model::fail);
      call =
          new LoadPhases.Call(
              "dw", runId, call.step(), call.execution(), KEYS.incrementAndGet(), model.part());
    }
  }

  private Optional<PhaseResult> deliver(Phase phase) {
    try {
      return Optional.of(new LoadPhases(project).perform(phase, call, new Cancellation()));
    } catch (StepFailedException e) {
      return Optional.empty();
    }
  }

  private void end(String status) {
    updateRun("status = '" + status + "'");
    Leftovers.remove(project.database("dw"), runId);
  }

  private void updateRun(String assignment) {
    database.execute(
        "update %s set %s where run_id = '%s'"
            .formatted(project.database("dw").work("run_log"), assignment, runId));
  }

  private static Selection having(String pair) {
    return new Selection(
        Selection.OPEN_STATES, List.of(), null, null, null, null, Selection.pairs(List.of(pair)));
  }

  private static StepResult last(List<StepResult> results) {
    return results.get(results.size() - 1);
  }
}
