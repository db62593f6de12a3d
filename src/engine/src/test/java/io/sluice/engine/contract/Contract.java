package io.sluice.engine.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.camunda.client.CamundaClient;
import io.camunda.client.api.command.ClientException;
import io.camunda.client.api.command.DeployResourceCommandStep1;
import io.camunda.client.api.command.ProblemException;
import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.response.DeploymentEvent;
import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.builder.ProcessBuilder;
import io.camunda.zeebe.model.bpmn.builder.ServiceTaskBuilder;
import io.camunda.zeebe.model.bpmn.instance.Process;
import io.grpc.Status;
import io.sluice.engine.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The behaviour that Sluice relies on, asserted through the public client alone. Every process id,
 * job type and message name is unique to its test, so a cluster can be shared with other work.
 */
abstract class Contract {
  /** How long to watch for something that must not happen. */
  static final Duration QUIET = Duration.ofMillis(Cluster.isEmbedded() ? 20 : 1_500);

  private final String prefix = "sluice_contract_" + UUID.randomUUID().toString().substring(24);
  private final List<Long> instances = new ArrayList<>();
  private Cluster cluster;

  /** A plain test runs over REST. */
  Transport transport = Transport.REST;

  CamundaClient client;

  @RegisterExtension
  final BeforeEachCallback findCluster =
      context ->
          cluster =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.create(Cluster.class))
                  .getOrComputeIfAbsent(needsTenants(), Cluster::new, Cluster.class);

  boolean needsTenants() {
    return false;
  }

  @BeforeEach
  void connect() {
    client = cluster.client(transport);
  }

  @AfterEach
  void cancelWhatStillRuns() {
    for (long instance : instances) {
      try {
        client.newCancelInstanceCommand(instance).execute();
      } catch (ClientException e) {
        // It has ended, or it is a child that went with its root.
        assertThat(refusalIn(e))
            .isIn(expected(Status.Code.NOT_FOUND), expected(Status.Code.FAILED_PRECONDITION));
      }
    }
  }

  long cancelLater(long instance) {
    instances.add(instance);
    return instance;
  }

  String unique(String name) {
    return prefix + "_" + name;
  }

  ProcessBuilder process(String name) {
    return Bpmn.createExecutableProcess(unique(name));
  }

  Consumer<ServiceTaskBuilder> job(String type) {
    return task -> task.zeebeJobType(unique(type));
  }

  DeploymentEvent deploy(BpmnModelInstance... models) {
    DeployResourceCommandStep1 command = client.newDeployResourceCommand();
    DeployResourceCommandStep1.DeployResourceCommandStep2 filled = null;
    for (BpmnModelInstance model : models) {
      String id = model.getModelElementsByType(Process.class).iterator().next().getId();
      filled = command.addProcessModel(model, id + ".bpmn");
    }
    return filled.execute();
  }

  long start(String process, Map<String, ?> variables) {
    long key =
        client
            .newCreateInstanceCommand()
            .bpmnProcessId(unique(process))
            .latestVersion()
            .variables(variables)
            .execute()
            .getProcessInstanceKey();
    return cancelLater(key);
  }

  Map<String, Object> resultOf(String process, Map<String, ?> variables) {
    return client
        .newCreateInstanceCommand()
        .bpmnProcessId(unique(process))
        .latestVersion()
        .variables(variables)
        .withResult()
        .execute()
        .getVariablesAsMap();
  }

  List<ActivatedJob> poll(String type, Duration timeout, Duration wait) {
    List<ActivatedJob> jobs =
        client
            .newActivateJobsCommand()
            .jobType(unique(type))
            .maxJobsToActivate(1)
            .timeout(timeout)
            .workerName("contract")
            .requestTimeout(wait)
            .execute()
            .getJobs();
    jobs.forEach(job -> instances.add(job.getProcessInstanceKey()));
    return jobs;
  }

  ActivatedJob take(String type) {
    return take(type, Duration.ofMinutes(5));
  }

  ActivatedJob take(String type, Duration timeout) {
    List<ActivatedJob> jobs =
        poll(type, timeout, Duration.ofSeconds(Cluster.isEmbedded() ? 10 : 60));
    assertThat(jobs).as("jobs of type " + type).hasSize(1);
    return jobs.get(0);
  }

  void assertNoJob(String type) {
    assertThat(poll(type, Duration.ofMinutes(5), QUIET)).as("jobs of type " + type).isEmpty();
  }

  void complete(ActivatedJob job, Map<String, ?> variables) {
    client.newCompleteCommand(job).variables(variables).execute();
  }

  void throwError(ActivatedJob job, String code, Map<String, ?> variables) {
    client.newThrowErrorCommand(job).errorCode(code).variables(variables).execute();
  }

  long incidentOfJob(long jobKey) {
    var search = client.newIncidentSearchRequest().filter(filter -> filter.jobKey(jobKey));
    return Clients.found(1, () -> search.execute().items()).get(0).getIncidentKey();
  }

  /** Over REST, the refusal must be the problem that stands for this code. */
  void assertRefused(Status.Code code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .satisfies(e -> assertThat(refusalIn(e)).as(e.getMessage()).isEqualTo(expected(code)));
  }

  /** As in RestErrorMapper and ErrorMapper, in github.com/camunda/camunda. */
  private String expected(Status.Code code) {
    if (transport == Transport.GRPC) {
      return code.name();
    }
    return switch (code) {
      case INVALID_ARGUMENT -> "400 INVALID_ARGUMENT";
      case NOT_FOUND -> "404 NOT_FOUND";
      case FAILED_PRECONDITION -> "409 INVALID_STATE";
      case ALREADY_EXISTS -> "409 ALREADY_EXISTS";
      case DEADLINE_EXCEEDED -> "504 DEADLINE_EXCEEDED";
      default -> throw new IllegalArgumentException(code.name());
    };
  }

  private static String refusalIn(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof ProblemException problem) {
        return problem.code() + " " + problem.details().getTitle();
      }
    }
    return Status.fromThrowable(failure).getCode().name();
  }
}
