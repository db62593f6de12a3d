package io.sluice.engine.contract;

import static io.camunda.client.api.search.enums.ProcessInstanceState.ACTIVE;
import static io.camunda.client.api.search.enums.ProcessInstanceState.COMPLETED;
import static io.camunda.client.api.search.enums.ProcessInstanceState.TERMINATED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.search.enums.IncidentErrorType;
import io.camunda.client.api.search.enums.IncidentState;
import io.camunda.client.api.search.enums.ProcessInstanceState;
import io.camunda.client.api.search.filter.ProcessInstanceFilter;
import io.camunda.client.api.search.request.SearchRequestPage;
import io.camunda.client.api.search.response.Incident;
import io.camunda.client.api.search.response.ProcessInstance;
import io.camunda.client.api.search.response.SearchResponse;
import io.sluice.engine.Clients;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** After the API description's search requests, and its SearchQueryPageRequest. */
class SearchContractTest extends Contract {
  @BeforeEach
  void deployACallerAndItsChild() {
    deploy(
        process("child").startEvent().serviceTask("work", job("a")).done(),
        process("p")
            .name("The caller")
            .startEvent()
            .callActivity("call", call -> call.zeebeProcessId(unique("child")))
            .done());
  }

  private List<ProcessInstance> instances(int count, Consumer<ProcessInstanceFilter> filter) {
    var search = client.newProcessInstanceSearchRequest().filter(filter);
    return Clients.found(count, () -> search.execute().items());
  }

  private ProcessInstance reaches(long key, ProcessInstanceState state) {
    return instances(1, filter -> filter.processInstanceKey(key).state(state)).get(0);
  }

  private SearchResponse<ProcessInstance> newestFirst(Consumer<SearchRequestPage> page) {
    return client
        .newProcessInstanceSearchRequest()
        .filter(filter -> filter.processDefinitionId(unique("child")))
        .sort(sort -> sort.processInstanceKey().desc())
        .page(page)
        .execute();
  }

  private static List<Long> keys(SearchResponse<ProcessInstance> response) {
    return response.items().stream().map(ProcessInstance::getProcessInstanceKey).toList();
  }

  @Test
  void anInstanceIsFoundAfterItHasEndedWithHowItEnded() {
    long completed = start("p", Map.of());
    ActivatedJob job = take("a");
    ProcessInstance running = reaches(completed, ACTIVE);
    assertThat(running.getProcessDefinitionName()).isEqualTo("The caller");
    assertThat(running.getEndDate()).isNull();
    complete(job, Map.of());
    long cancelled = start("p", Map.of());
    long cancelledChild = take("a").getProcessInstanceKey();
    client.newCancelInstanceCommand(cancelled).execute();

    assertThat(reaches(completed, COMPLETED).getEndDate()).isNotNull();
    assertThat(reaches(job.getProcessInstanceKey(), COMPLETED).getParentProcessInstanceKey())
        .isEqualTo(completed);
    reaches(cancelledChild, TERMINATED);
    reaches(cancelled, TERMINATED);
    assertThat(client.newProcessInstanceGetRequest(cancelled).execute().getState())
        .isEqualTo(TERMINATED);
    assertRefused(NOT_FOUND, () -> client.newProcessInstanceGetRequest(job.getKey()).execute());
  }

  @Test
  void aJobsIncidentHasItsOwnKeyAndIsFoundFromTheRoot() {
    long root = start("p", Map.of());
    ActivatedJob job = take("a");
    long healthy = start("p", Map.of());
    client.newFailCommand(job).retries(0).errorMessage("The disk is full\nof logs").execute();

    var within = client.newIncidentsByProcessInstanceSearchRequest(root);
    instances(1, filter -> filter.processInstanceKey(root).hasIncident(true));
    Incident incident = Clients.found(1, () -> within.execute().items()).get(0);
    assertThat(incident.getJobKey()).isEqualTo(job.getKey());
    assertThat(incident.getProcessInstanceKey()).isEqualTo(job.getProcessInstanceKey());
    assertThat(incident.getErrorType()).isEqualTo(IncidentErrorType.JOB_NO_RETRIES);
    assertThat(incident.getErrorMessage()).isEqualTo("The disk is full\nof logs");
    assertThat(client.newIncidentsByProcessInstanceSearchRequest(healthy).execute().items())
        .isEmpty();

    client.newUpdateRetriesCommand(job).retries(1).execute();
    assertRefused(NOT_FOUND, () -> client.newResolveIncidentCommand(job.getKey()).execute());
    client.newResolveIncidentCommand(incident.getIncidentKey()).execute();

    instances(1, filter -> filter.processInstanceKey(root).hasIncident(false));
    assertThat(client.newIncidentGetRequest(incident.getIncidentKey()).execute().getState())
        .isEqualTo(IncidentState.RESOLVED);
  }

  @Test
  void pagesFollowByOffsetOrByCursorButNotByBoth() {
    List<Long> all =
        Stream.generate(() -> start("child", Map.of()))
            .limit(5)
            .sorted(Comparator.reverseOrder())
            .toList();
    instances(5, filter -> filter.processDefinitionId(unique("child")));

    SearchResponse<ProcessInstance> first = newestFirst(page -> page.limit(2));
    String end = first.page().endCursor();
    SearchResponse<ProcessInstance> second = newestFirst(page -> page.limit(2).after(end));

    assertThat(keys(first)).isEqualTo(all.subList(0, 2));
    assertThat(keys(second)).isEqualTo(all.subList(2, 4));
    assertThat(second.page().totalItems()).isEqualTo(5);
    assertThat(keys(newestFirst(page -> page.limit(1).before(second.page().startCursor()))))
        .isEqualTo(all.subList(1, 2));
    assertThat(keys(newestFirst(page -> page.from(4)))).isEqualTo(all.subList(4, 5));
    assertRefused(INVALID_ARGUMENT, () -> newestFirst(page -> page.after(end).before(end)));
  }

  @Test
  void filtersTakeOperators() {
    long root = start("p", Map.of());
    Consumer<ProcessInstanceFilter> ours =
        filter -> filter.processDefinitionId(id -> id.like(unique("*")));
    OffsetDateTime tomorrow = OffsetDateTime.now(ZoneOffset.UTC).plusDays(1);

    instances(2, ours.andThen(filter -> filter.startDate(date -> date.lt(tomorrow))));
    instances(0, ours.andThen(filter -> filter.startDate(date -> date.gte(tomorrow))));
    instances(0, ours.andThen(filter -> filter.state(state -> state.neq(ACTIVE))));
    instances(2, ours.andThen(filter -> filter.state(state -> state.in(ACTIVE, COMPLETED))));
    assertThat(
            instances(1, ours.andThen(it -> it.parentProcessInstanceKey(key -> key.exists(false)))))
        .extracting(ProcessInstance::getProcessInstanceKey)
        .containsExactly(root);
  }
}
