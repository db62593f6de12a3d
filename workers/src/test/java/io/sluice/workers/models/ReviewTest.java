package io.sluice.workers.models;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.client.api.response.DocumentReferenceResponse;
import io.camunda.client.api.search.enums.UserTaskState;
import io.camunda.client.api.search.response.UserTask;
import io.camunda.zeebe.model.bpmn.Bpmn;
import io.sluice.bpmn.ErrorCodes;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.runtime.UnfinishedRunException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The steward's user task of {@code errors.review}. */
@Slow
class ReviewTest extends ModelCase {
  private static final String MAPPING =
      """
      steps:
        - name: s
          source: {file: a.csv}
          target: t
          errors: {review: {assignee: steward, candidate_groups: [finance, sales]}}
        - {name: after, when: steps.s.rejected = 0, sql: insert into log select count(*) from t}
      """;

  @BeforeEach
  void writeRows() {
    project.write("a.csv", "n\n1\n77\nMARKED\n");
  }

  @Test
  void theTaskHasItsFormAndNoValuesAndOutlivesARestart() {
    project.mapping("restarted", MAPPING);
    project.run("restarted", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN));
    assertThat(project.sluice().reviews().list("restarted")).isEmpty();
    RunResult waiting = project.run("restarted");
    assertThat(waiting.run().message()).contains("waits for a review of 2 bad rows");
    assertThat(column("select resource from sluice.leases")).isEmpty();
    project.endProcess();
    assertThat(project.resume("restarted").status()).isEqualTo(Status.SUSPENDED);

    OpenReview review = project.sluice().reviews().one("restarted", null);
    UserTask task = taskOf(review, UserTaskState.CREATED);
    assertThat(task.getAssignee()).isEqualTo("steward");
    assertThat(task.getCandidateGroups()).containsExactly("finance", "sales");
    assertThat(
            project.client().newUserTaskGetFormRequest(task.getUserTaskKey()).execute().getSchema())
        .asString()
        .contains("review.reasons");
    assertThat(
            project
                .client()
                .newUserTaskVariableSearchRequest(task.getUserTaskKey())
                .execute()
                .items()
                .stream()
                .map(variable -> variable.getValue())
                .collect(Collectors.joining()))
        .contains(
            "\"rejected\":2",
            "\"kind\":\"type\"",
            "#/mappings/restarted/errors?step=s&run=" + waiting.run().id())
        .doesNotContain("MARKED");

    fix("restarted", "77", "7");
    project.stopWorkers();
    project
        .client()
        .newCompleteUserTaskCommand(task.getUserTaskKey())
        .variable("decision", "replay")
        .execute();
    taskOf(review, UserTaskState.COMPLETED);
    RunResult result = project.resume("restarted");

    assertThat(result.status()).isEqualTo(Status.WARNING);
    assertThat(result.step("s").counts())
        .isEqualTo(new Counts(Map.of(Count.READ, 3L, Count.INSERTED, 2L, Count.REJECTED, 1L)));
    assertThat(column("select n from t order by n")).containsExactly("1", "7");
    assertThat(project.sluice().reviews().list("restarted")).isEmpty();
  }

  @Test
  void discardingTakesOnlyTheRowsOfThisRunAndLaterStepsSeeTheNewCounts() {
    project.mapping("discarded", "steps: [{name: s, source: {file: old.csv}, target: t}]");
    project.write("old.csv", "n\n66\n");
    project.run("discarded");
    fix("discarded", "66", "6");
    project.mapping("discarded", MAPPING);
    project.run("discarded");
    assertThatThrownBy(() -> project.run("discarded")).isInstanceOf(UnfinishedRunException.class);

    RunResult result = complete("discarded", Decision.DISCARD);

    assertThat(result.status()).isEqualTo(Status.SUCCESS);
    assertThat(result.step("s").counts())
        .isEqualTo(new Counts(Map.of(Count.READ, 3L, Count.INSERTED, 1L, Count.FILTERED, 2L)));
    assertThat(log()).containsExactly("1");
    assertThat(
            column(
                "select edited_by from sluice.error_edits where mapping = 'discarded' and action = 'discard'"))
        .containsExactly("steward", "steward");
  }

  @Test
  void aRunThatFailsAfterItsReviewIsResumedWithoutAnother() {
    project.mapping(
        "failing", MAPPING.replace("steps.s.rejected = 0", "true").replace("from t", "from later"));
    project.run("failing");
    assertThat(complete("failing", Decision.REPLAY).status()).isEqualTo(Status.ERROR);
    execute("create table later (n int)");

    assertThat(project.resume("failing").status()).isEqualTo(Status.WARNING);
  }

  @Test
  void abortAndCancelCloseTheTask() {
    project.mapping("closed", MAPPING);
    project.run("closed");
    OpenReview aborted = project.sluice().reviews().one("closed", null);
    assertThat(project.sluice().abort("closed").committedRows()).isEqualTo(1);
    taskOf(aborted, UserTaskState.CANCELED);

    RunSummary run = project.run("closed").run();
    OpenReview cancelled = project.sluice().reviews().one("closed", null);
    project
        .client()
        .newCancelInstanceCommand(
            Long.parseLong(column("select instance_key from sluice.open_runs").get(0)))
        .execute();

    taskOf(cancelled, UserTaskState.CANCELED);
    eventually(
        () ->
            assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.ABORTED));
    assertThat(project.sluice().reviews().list("closed")).isEmpty();
  }

  @Test
  void aSingleStepHasItsReviewTooAndAnAbortReachesItsCaller() {
    project.mapping("called", MAPPING);
    project.write(
        "bpmn/caller.bpmn",
        Bpmn.convertToString(
            Bpmn.createExecutableProcess("caller")
                .startEvent()
                .callActivity("load", Template.loadStep("called", "s"))
                .boundaryEvent(
                    "failed",
                    event ->
                        event.error(ErrorCodes.FAILED).zeebeOutputExpression("status", "caught"))
                .endEvent()
                .done()));
    project.serve();
    var instance = start("caller", Map.of());
    eventually(() -> assertThat(project.sluice().reviews().list("called")).hasSize(1));

    project.sluice().abort("called");

    assertThat(finish(instance).get("caught").asText()).isEqualTo("aborted");
  }

  @Test
  void theUploadExampleLoadsADocumentAndHasItReviewed() throws IOException {
    Path example = Path.of("../examples/upload");
    for (String file :
        List.of(
            "mappings/setup.yaml",
            "mappings/prices.yaml",
            "bpmn/upload-prices.bpmn",
            "bpmn/upload-prices.form")) {
      project.write(file, Files.readString(example.resolve(file)));
    }
    project.serve();
    project.run("setup");
    var instance = start("upload-prices", Map.of());
    DocumentReferenceResponse document =
        project
            .client()
            .newCreateDocumentCommand()
            .content(Files.readAllBytes(example.resolve("prices.csv")))
            .fileName("prices.csv")
            .execute();
    var uploads = project.client().newUserTaskSearchRequest().filter(it -> it.elementId("upload"));
    eventually(() -> assertThat(uploads.execute().items()).hasSize(1));
    project
        .client()
        .newCompleteUserTaskCommand(uploads.execute().items().get(0).getUserTaskKey())
        .variable("upload", List.of(document))
        .execute();
    eventually(() -> assertThat(project.sluice().reviews().list("prices")).hasSize(1));
    new ErrorEditor(project.project(), project.project().folder().mapping("prices"), "steward")
        .fix(Selection.OPEN, Map.of("price", "8.90"));

    complete("prices", Decision.REPLAY);

    assertThat(finish(instance).at("/steps/prices/inserted").asInt()).isEqualTo(3);
    assertThat(column("select price from prices order by price"))
        .containsExactly("6.50", "7.20", "8.90");
  }

  @Test
  void aReviewNeedsAPolicyThatGoesOn() {
    assertThatThrownBy(
            () ->
                MappingReader.read(
                    "m",
                    "steps: [{name: s, source: {table: s}, target: t, errors: {policy: load_and_fail, review: true}}]"))
        .hasMessageContainingAll(
            "m.yaml:1", "'review' needs the policy load_and_warn or load_and_pass");
  }

  private RunResult complete(String mapping, Decision decision) {
    return project.await(
        project
            .sluice()
            .complete(project.sluice().reviews().one(mapping, null), decision, "steward"));
  }

  private void fix(String mapping, String bad, String good) {
    new ErrorEditor(project.project(), project.project().folder().mapping(mapping), "steward")
        .fix(
            new Selection(
                Selection.OPEN_STATES, List.of(), null, null, null, null, Map.of("n", bad)),
            Map.of("n", good));
  }

  private UserTask taskOf(OpenReview review, UserTaskState state) {
    var search =
        project
            .client()
            .newUserTaskSearchRequest()
            .filter(it -> it.processInstanceKey(review.instanceKey()).state(state));
    eventually(() -> assertThat(search.execute().items()).hasSize(1));
    return search.execute().items().get(0);
  }
}
