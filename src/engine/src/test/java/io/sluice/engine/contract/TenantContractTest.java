package io.sluice.engine.contract;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.search.response.ProcessInstance;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.sluice.engine.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** After docs.camunda.io/docs/components/concepts/multi-tenancy and MultiTenancyValidator. */
class TenantContractTest extends Contract {
  private String north;
  private String south;

  @Override
  boolean needsTenants() {
    return true;
  }

  @BeforeEach
  void nameTenants() {
    assumeFalse(Cluster.tenants().isEmpty(), "sluice.contract.tenants names no tenants");
    north = Cluster.tenants().get(0);
    south = Cluster.tenants().get(1);
  }

  private int deployIn(String tenant, BpmnModelInstance model) {
    var command = client.newDeployResourceCommand().addProcessModel(model, "p.bpmn");
    return command.tenantId(tenant).execute().getProcesses().get(0).getVersion();
  }

  private long startIn(String tenant, String process) {
    var command = client.newCreateInstanceCommand().bpmnProcessId(unique(process)).latestVersion();
    return cancelLater(command.tenantId(tenant).execute().getProcessInstanceKey());
  }

  private List<ActivatedJob> jobsIn(String... tenants) {
    List<ActivatedJob> jobs =
        client
            .newActivateJobsCommand()
            .jobType(unique("a"))
            .maxJobsToActivate(10)
            .tenantIds(tenants)
            .requestTimeout(QUIET)
            .execute()
            .getJobs();
    jobs.forEach(job -> cancelLater(job.getProcessInstanceKey()));
    return jobs;
  }

  private void publishIn(String tenant) {
    client
        .newPublishMessageCommand()
        .messageName(unique("go"))
        .correlationKey("same")
        .messageId("same")
        .timeToLive(Duration.ofSeconds(10))
        .variables(Map.of("from", tenant))
        .tenantId(tenant)
        .execute();
  }

  @OnBothTransports
  void versionsInstancesJobsAndSearchesArePerTenant() {
    BpmnModelInstance model = process("p").startEvent().serviceTask("a", job("a")).done();
    assertThat(deployIn(north, model)).isEqualTo(1);
    assertRefused(NOT_FOUND, () -> startIn(south, "p"));
    assertRefused(NOT_FOUND, () -> start("p", Map.of()));
    assertThat(deployIn(south, model)).isEqualTo(1);
    startIn(north, "p");
    long southern = startIn(south, "p");

    assertNoJob("a");
    assertThat(jobsIn(south)).extracting(ActivatedJob::getTenantId).containsExactly(south);
    assertThat(jobsIn(north, south)).extracting(ActivatedJob::getTenantId).containsExactly(north);
    var search =
        client
            .newProcessInstanceSearchRequest()
            .filter(filter -> filter.processDefinitionId(unique("p")).tenantId(south));
    assertThat(Clients.found(1, () -> search.execute().items()))
        .extracting(ProcessInstance::getProcessInstanceKey)
        .containsExactly(southern);
  }

  @OnBothTransports
  void aMessageStaysInItsTenant() {
    BpmnModelInstance model =
        process("p").startEvent().message(unique("go")).serviceTask("a", job("a")).done();
    deployIn(north, model);
    deployIn(south, model);

    publishIn(north);
    assertThat(jobsIn(south)).isEmpty();
    publishIn(south);

    assertThat(jobsIn(north, south))
        .hasSize(2)
        .allSatisfy(job -> assertThat(job.getVariable("from")).isEqualTo(job.getTenantId()));
  }

  @OnBothTransports
  void aCallStaysInItsTenant() {
    deployIn(south, process("child").startEvent().serviceTask("a", job("a")).done());
    deployIn(north, process("child").startEvent().serviceTask("a", job("a")).done());
    deployIn(
        south,
        process("p")
            .startEvent()
            .callActivity("c", it -> it.zeebeProcessId(unique("child")))
            .done());

    startIn(south, "p");

    assertThat(jobsIn(north, south)).extracting(ActivatedJob::getTenantId).containsExactly(south);
  }

  @OnBothTransports
  void aTenantMustBeNamedAndWellFormed() {
    for (String wrong : List.of("", "a b", "x".repeat(32))) {
      assertRefused(INVALID_ARGUMENT, () -> publishIn(wrong));
    }
  }
}
