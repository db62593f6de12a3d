package io.sluice.engine.command;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultResponse;
import io.grpc.Status;
import io.sluice.engine.feel.Json;
import io.sluice.engine.runtime.Variables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Callers who wait for an instance to complete. As in Zeebe, a cancelled one never answers. */
final class AwaitedResults {
  private static final long DEFAULT_WAIT_MILLIS = 15_000;

  private record Waiter(
      CreateProcessInstanceResponse instance,
      List<String> fetch,
      Caller<CreateProcessInstanceWithResultResponse> caller,
      long deadline) {}

  private final List<Waiter> waiting = new ArrayList<>();

  void add(
      CreateProcessInstanceResponse instance,
      CreateProcessInstanceWithResultRequest request,
      Caller<CreateProcessInstanceWithResultResponse> caller) {
    long deadline = Requests.deadline(request.getRequestTimeout(), DEFAULT_WAIT_MILLIS);
    waiting.add(new Waiter(instance, request.getFetchVariablesList(), caller, deadline));
  }

  void deliver(Map<Long, Map<String, Object>> results, long now) {
    for (Iterator<Waiter> waiters = waiting.iterator(); waiters.hasNext(); ) {
      Waiter waiter = waiters.next();
      Map<String, Object> variables = results.get(waiter.instance().getProcessInstanceKey());
      if (variables != null) {
        waiters.remove();
        waiter.caller().answer(response(waiter, variables));
      } else if (waiter.deadline() <= now) {
        waiters.remove();
        Status late = Status.DEADLINE_EXCEEDED.withDescription("The instance did not end in time");
        waiter.caller().refuse(late);
      }
    }
  }

  long nextDeadline() {
    return waiting.stream().mapToLong(Waiter::deadline).min().orElse(Long.MAX_VALUE);
  }

  void failAll(Status status) {
    waiting.forEach(waiter -> waiter.caller().refuse(status));
    waiting.clear();
  }

  private static CreateProcessInstanceWithResultResponse response(
      Waiter waiter, Map<String, Object> variables) {
    CreateProcessInstanceResponse instance = waiter.instance();
    return CreateProcessInstanceWithResultResponse.newBuilder()
        .setProcessDefinitionKey(instance.getProcessDefinitionKey())
        .setBpmnProcessId(instance.getBpmnProcessId())
        .setVersion(instance.getVersion())
        .setProcessInstanceKey(instance.getProcessInstanceKey())
        .setTenantId(instance.getTenantId())
        .setVariables(Json.write(Variables.only(waiter.fetch(), variables)))
        .build();
  }
}
