package io.sluice.engine.contract;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.camunda.client.api.response.DeploymentEvent;
import io.camunda.client.api.search.enums.IncidentErrorType;
import io.camunda.client.api.search.enums.UserTaskState;
import io.camunda.client.api.search.filter.UserTaskFilter;
import io.camunda.client.api.search.response.Incident;
import io.camunda.client.api.search.response.UserTask;
import io.camunda.client.api.search.response.Variable;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.builder.UserTaskBuilder;
import io.camunda.zeebe.model.bpmn.instance.zeebe.ZeebeBindingType;
import io.sluice.engine.Clients;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * After docs.camunda.io/docs/components/modeler/bpmn/user-tasks and the API description's paths
 * under {@code /user-tasks}.
 */
class UserTaskContractTest extends Contract {
  private BpmnModelInstance review(Consumer<UserTaskBuilder> details) {
    return process("p")
        .startEvent()
        .userTask("review", task -> details.accept(task.zeebeUserTask().name("Review rows")))
        .serviceTask("after", job("after"))
        .done();
  }

  private String form(String label) {
    return """
        {"id": "%s", "type": "default", "components": [{"type": "text", "text": "%s"}]}"""
        .formatted(unique("form"), label);
  }

  private DeploymentEvent deployForm(String schema) {
    return client.newDeployResourceCommand().addResourceStringUtf8(schema, "a.form").execute();
  }

  private UserTask taskOf(long instance, Consumer<UserTaskFilter> wanted) {
    var search =
        client
            .newUserTaskSearchRequest()
            .filter(filter -> wanted.accept(filter.processInstanceKey(instance)));
    return Clients.found(1, () -> search.execute().items()).get(0);
  }

  private UserTask taskOf(long instance, UserTaskState state) {
    return taskOf(instance, filter -> filter.state(state));
  }

  private Object schemaOf(long instance) {
    long key = taskOf(instance, UserTaskState.CREATED).getUserTaskKey();
    return client.newUserTaskGetFormRequest(key).execute().getSchema();
  }

  @Test
  void aTaskShowsItsAssignmentAndVariablesAndItsCompletionMovesOn() {
    deploy(
        review(
            task ->
                task.zeebeAssigneeExpression("owner")
                    .zeebeCandidateGroups("stewards, finance")
                    .zeebeCandidateUsersExpression("[owner]")
                    .zeebeTaskHeader("step", "orders")
                    .zeebeInputExpression("rows + 1", "rows")));
    long instance = start("p", Map.of("owner", "steward", "rows", 2));

    UserTask task = taskOf(instance, filter -> filter.candidateGroup("finance"));
    long key = task.getUserTaskKey();
    assertThat(task.getName()).isEqualTo("Review rows");
    assertThat(task.getCandidateGroups()).containsExactly("stewards", "finance");
    assertThat(task.getCandidateUsers()).containsExactly("steward");
    assertThat(task.getCustomHeaders()).containsEntry("step", "orders");
    assertThat(taskOf(instance, filter -> filter.assignee("steward")).getPriority()).isEqualTo(50);
    assertThat(client.newUserTaskGetRequest(key).execute().getElementId()).isEqualTo("review");
    assertThat(client.newUserTaskVariableSearchRequest(key).execute().items())
        .extracting(Variable::getName, Variable::getValue, Variable::getScopeKey)
        .containsExactlyInAnyOrder(
            tuple("owner", "\"steward\"", instance),
            tuple("rows", "3", task.getElementInstanceKey()));

    client.newCompleteUserTaskCommand(key).variable("decision", "replay").execute();

    assertThat(take("after").getVariablesAsMap()).containsEntry("decision", "replay");
    assertThat(taskOf(instance, UserTaskState.COMPLETED).getCompletionDate()).isNotNull();
    assertThat(
            client
                .newUserTaskVariableSearchRequest(key)
                .filter(it -> it.name("rows"))
                .execute()
                .items())
        .extracting(Variable::getValue)
        .containsExactly("3");
    assertRefused(NOT_FOUND, () -> client.newCompleteUserTaskCommand(key).execute());
  }

  /** UserTaskClaimProcessor refuses a claim of another's task with INVALID_STATE. */
  @Test
  void aClaimNeedsAFreeTaskAndAnAssignmentDoesNot() {
    deploy(review(task -> {}));
    long instance = start("p", Map.of());
    long key = taskOf(instance, UserTaskState.CREATED).getUserTaskKey();
    var claim = client.newAssignUserTaskCommand(key).assignee("first").allowOverride(false);

    claim.execute();
    client.newAssignUserTaskCommand(key).assignee("second").execute();
    taskOf(instance, filter -> filter.assignee("second"));
    assertRefused(FAILED_PRECONDITION, claim::execute);
    assertRefused(INVALID_ARGUMENT, () -> client.newAssignUserTaskCommand(key).execute());
    client.newUnassignUserTaskCommand(key).execute();

    assertThat(taskOf(instance, filter -> filter.assignee(it -> it.exists(false))).getAssignee())
        .isNull();
    claim.execute();
  }

  @Test
  void aTaskIsCancelledWithItsInstanceOrByABoundaryEvent() {
    deploy(
        review(
            task ->
                task.boundaryEvent()
                    .message(it -> it.name(unique("late")).zeebeCorrelationKeyExpression("id"))
                    .endEvent()));
    long cancelled = start("p", Map.of("id", "a"));
    long interrupted = start("p", Map.of("id", "b"));

    client.newCancelInstanceCommand(cancelled).execute();
    client.newPublishMessageCommand().messageName(unique("late")).correlationKey("b").execute();

    for (long instance : List.of(cancelled, interrupted)) {
      long key = taskOf(instance, UserTaskState.CANCELED).getUserTaskKey();
      assertRefused(NOT_FOUND, () -> client.newCompleteUserTaskCommand(key).execute());
    }
  }

  @OnBothTransports
  void aFormHasVersionsAndNeedsAnId() {
    assertThat(deployForm(form("one")).getForm())
        .singleElement()
        .satisfies(form -> assertThat(form.getFormId()).isEqualTo(unique("form")));
    assertThat(deployForm(form("one")).getForm().get(0).getVersion()).isEqualTo(1);
    assertThat(deployForm(form("two")).getForm().get(0).getVersion()).isEqualTo(2);
    assertRefused(INVALID_ARGUMENT, () -> deployForm("{}"));
  }

  @Test
  void aMissingFormIsAnIncidentUntilItIsDeployed() {
    deploy(review(task -> task.zeebeFormId(unique("form"))));
    long instance = start("p", Map.of());
    var search = client.newIncidentSearchRequest().filter(it -> it.processInstanceKey(instance));
    Incident incident = Clients.found(1, () -> search.execute().items()).get(0);
    assertThat(incident.getErrorType()).isEqualTo(IncidentErrorType.FORM_NOT_FOUND);

    deployForm(form("Prüfen"));
    client.newResolveIncidentCommand(incident.getIncidentKey()).execute();

    assertThat(schemaOf(instance)).isEqualTo(form("Prüfen"));
  }

  @Test
  void aFormThatIsBoundToItsDeploymentStaysAsItWas() {
    BpmnModelInstance bound =
        review(
            task ->
                task.zeebeFormId(unique("form")).zeebeFormBindingType(ZeebeBindingType.deployment));
    assertRefused(INVALID_ARGUMENT, () -> deploy(bound));
    client
        .newDeployResourceCommand()
        .addProcessModel(bound, "p.bpmn")
        .addResourceStringUtf8(form("old"), "a.form")
        .execute();
    deployForm(form("new"));

    assertThat(schemaOf(start("p", Map.of()))).isEqualTo(form("old"));
  }
}
