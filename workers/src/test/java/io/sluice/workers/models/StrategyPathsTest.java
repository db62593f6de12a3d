package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.CamundaClient;
import io.camunda.client.api.response.ActivatedJob;
import io.camunda.zeebe.model.bpmn.Bpmn;
import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.ErrorCodes;
import io.sluice.bpmn.Headers;
import io.sluice.bpmn.Resource;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.workers.runtime.Camunda;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Walks every path through the strategy models on the engine. The test answers the jobs itself,
 * because a database cannot be made to crash, or to change, between two given phases.
 */
class StrategyPathsTest {
  private static EmbeddedEngine engine;
  private static CamundaClient client;

  @BeforeAll
  static void deploy(@TempDir Path state) {
    engine = EmbeddedEngine.start(state);
    client = Camunda.embedded(engine.address(), engine.restAddress(), engine.token()).client();
    for (Resource model : Deployments.shipped()) {
      client.newDeployResourceCommand().addResourceBytes(model.bytes(), model.name()).execute();
    }
    var caller =
        Bpmn.createExecutableProcess("caller")
            .startEvent()
            .callActivity("call", call -> call.zeebeProcessIdExpression("strategy"))
            .serviceTask("ended", task -> task.zeebeJobType("sluice:ended"))
            .endEvent()
            .moveToActivity("call")
            .boundaryEvent(
                "caught",
                event ->
                    event.error(ErrorCodes.STEP_FAILED).zeebeOutputExpression("result", "result"))
            .serviceTask("failed", task -> task.zeebeJobType("sluice:failed"))
            .endEvent()
            .done();
    client.newDeployResourceCommand().addProcessModel(caller, "caller.bpmn").execute();
  }

  @AfterAll
  static void stop() {
    client.close();
    engine.close();
  }

  /** A path lists the jobs in order, each with what it answers if that is not "all is well". */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append             | fail_fast      | true  | stage check apply drop ended
          control-append     | load_and_warn  | true  | stage recycle check apply drop ended
          incremental-update | load_and_fail  | true  | stage recycle check apply drop ended
          control-append     | load_and_warn  | true  | stage=nothing_to_read drop ended
          control-append     | load_and_warn  | true  | stage recycle check=bad apply=bad drop ended
          incremental-update | load_and_pass  | true  | stage recycle check=bad apply=bad drop ended
          incremental-update | load_and_fail  | true  | stage recycle check=bad apply=bad drop throw failed
          incremental-update | fail_and_trace | true  | stage recycle check=bad trace drop throw failed
          append             | fail_fast      | false | stage check=bad trace drop throw failed
          control-append     | load_and_warn  | true  | stage recycle check=over_limit trace drop throw failed
          incremental-update | load_and_warn  | true  | stage recycle check apply=target_changed check apply drop ended
          control-append     | load_and_warn  | false | stage recycle check apply=rows_refused isolate check=bad apply=bad drop ended
          append             | fail_fast      | true  | stage check apply=rows_refused isolate check=bad trace drop throw failed
          append             | fail_fast      | false | stage check apply=rows_refused trace drop throw failed
          incremental-update | load_and_warn  | true  | stage recycle check apply=lost stage recycle=lost stage recycle check apply drop ended
          append             | fail_fast      | true  | stage=error drop throw failed
          control-append     | load_and_warn  | true  | stage recycle check apply=error drop throw failed
          """)
  void follows(String strategy, String policy, boolean autoTrace, String path) {
    client
        .newCreateInstanceCommand()
        .bpmnProcessId("caller")
        .latestVersion()
        .variable("strategy", "sluice." + strategy)
        .execute();

    for (String visit : path.split(" ", -1)) {
      String[] parts = (visit + "=done").split("=", -1);
      ActivatedJob job = await(parts[0]);
      String answer = parts[1];
      if (parts[0].equals("ended") || parts[0].equals("failed")) {
        assertThat(job.getVariable("result")).as("what the caller learns").isEqualTo("from drop");
      }
      if (parts[0].equals("throw")) {
        client
            .newThrowErrorCommand(job)
            .errorCode(job.getCustomHeaders().get(Headers.ERROR_CODE))
            .variable("result", job.getVariable("result"))
            .execute();
      } else if (answer.equals("lost") || answer.equals("error")) {
        client
            .newThrowErrorCommand(job)
            .errorCode(answer.equals("lost") ? ErrorCodes.STAGING_LOST : ErrorCodes.STEP_FAILED)
            .execute();
      } else {
        client
            .newCompleteCommand(job)
            .variables(
                Map.of(
                    "outcome",
                    answer.equals("bad") || answer.equals("over_limit") ? "done" : answer,
                    "policy",
                    policy,
                    "autoTrace",
                    autoTrace,
                    "badRows",
                    answer.equals("bad") ? 2 : 0,
                    "withinLimits",
                    !answer.equals("over_limit"),
                    "result",
                    "from " + parts[0]))
            .execute();
      }
    }
  }

  private static ActivatedJob await(String task) {
    List<ActivatedJob> jobs =
        client
            .newActivateJobsCommand()
            .jobType("sluice:" + task)
            .maxJobsToActivate(1)
            .requestTimeout(Duration.ofSeconds(10))
            .execute()
            .getJobs();
    assertThat(jobs).as("the next job, " + task).hasSize(1);
    return jobs.get(0);
  }
}
