package io.sluice.engine.command;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivateJobsRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivateJobsResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivatedJob;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Jobs;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Long polls for jobs. The one that has waited longest is served first. */
final class JobPolls {
  private static final long DEFAULT_WAIT_MILLIS = 10_000;

  private record Poll(
      ActivateJobsRequest request,
      Caller<ActivateJobsResponse> caller,
      Set<String> tenants,
      long deadline) {}

  private final List<Poll> waiting = new ArrayList<>();

  void add(Engine engine, ActivateJobsRequest request, Caller<ActivateJobsResponse> caller) {
    Requests.require(!request.getType().isBlank(), "The job type must not be blank");
    Requests.require(request.getTimeout() > 0, "The job timeout must be at least 1 ms");
    Requests.require(request.getMaxJobsToActivate() > 0, "At least one job must be asked for");
    List<String> named =
        request.getTenantIdsCount() == 0 ? List.of("") : request.getTenantIdsList();
    Set<String> tenants =
        named.stream().map(tenant -> Requests.tenant(engine, tenant)).collect(Collectors.toSet());
    long deadline = Requests.deadline(request.getRequestTimeout(), DEFAULT_WAIT_MILLIS);
    waiting.add(new Poll(request, caller, tenants, deadline));
  }

  /** Called after every commit, so that no worker sees a job that might yet be rolled back. */
  void serve(Engine engine, long now) {
    for (Iterator<Poll> polls = waiting.iterator(); polls.hasNext(); ) {
      Poll poll = polls.next();
      try {
        if (poll.caller().hasLeft()) {
          polls.remove();
          continue;
        }
        ActivateJobsResponse jobs = activate(engine, poll, now);
        if (jobs.getJobsCount() > 0 || poll.deadline() <= now) {
          poll.caller().answer(jobs);
          polls.remove();
        }
      } catch (RuntimeException e) {
        polls.remove();
        poll.caller().refuse(Failures.statusOf(e));
      }
    }
  }

  long nextDeadline() {
    return waiting.stream().mapToLong(Poll::deadline).min().orElse(Long.MAX_VALUE);
  }

  void endAll() {
    waiting.forEach(poll -> poll.caller().answer(ActivateJobsResponse.getDefaultInstance()));
    waiting.clear();
  }

  private static ActivateJobsResponse activate(Engine engine, Poll poll, long now) {
    ActivateJobsRequest request = poll.request();
    if (!engine.jobs().hasAvailable(request.getType(), poll.tenants(), now)) {
      return ActivateJobsResponse.getDefaultInstance();
    }
    List<Jobs.Activated> jobs =
        engine.transaction(
            () ->
                engine
                    .jobs()
                    .activate(
                        request.getType(),
                        poll.tenants(),
                        request.getMaxJobsToActivate(),
                        request.getTimeout(),
                        request.getFetchVariableList()));
    ActivateJobsResponse.Builder response = ActivateJobsResponse.newBuilder();
    jobs.forEach(job -> response.addJobs(describe(job, request)));
    return response.build();
  }

  private static ActivatedJob describe(Jobs.Activated job, ActivateJobsRequest request) {
    return ActivatedJob.newBuilder()
        .setKey(job.key())
        .setType(request.getType())
        .setWorker(request.getWorker())
        .setProcessInstanceKey(job.instanceKey())
        .setBpmnProcessId(job.definition().processId())
        .setProcessDefinitionVersion(job.definition().version())
        .setProcessDefinitionKey(job.definition().key())
        .setElementId(job.elementId())
        .setElementInstanceKey(job.elementInstanceKey())
        .setRetries(job.retries())
        .setDeadline(job.deadline())
        .setCustomHeaders(job.headers())
        .setVariables(job.variables())
        .setTenantId(job.definition().tenant())
        .setKind(ActivatedJob.JobKind.BPMN_ELEMENT)
        .setListenerEventType(ActivatedJob.ListenerEventType.UNSPECIFIED)
        .build();
  }
}
