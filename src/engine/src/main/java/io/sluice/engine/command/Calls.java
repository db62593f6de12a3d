package io.sluice.engine.command;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivateJobsRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivateJobsResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultResponse;
import io.sluice.engine.runtime.Engine;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The way into the engine, for both transports. A call that both have is put in the messages of the
 * gRPC protocol, so that one piece of code checks and runs it.
 */
public final class Calls {
  private final EngineThread thread;

  public Calls(EngineThread thread) {
    this.thread = thread;
  }

  /** Runs the work in one transaction, and answers once that is on disk. */
  public <A> void run(Function<Engine, A> work, Caller<A> caller) {
    thread.submit(caller, engine -> caller.answer(engine.transaction(() -> work.apply(engine))));
  }

  /** As {@link #run}, for work without a result. */
  public void perform(Consumer<Engine> work, Caller<Boolean> caller) {
    thread.submit(
        caller,
        engine -> {
          engine.run(() -> work.accept(engine));
          caller.answer(true);
        });
  }

  /** Answers when there are jobs, or with none when the request's time is up. */
  public void activate(ActivateJobsRequest request, Caller<ActivateJobsResponse> caller) {
    thread.submit(caller, engine -> thread.polls().add(engine, request, caller));
  }

  public void createAndAwait(
      CreateProcessInstanceWithResultRequest request,
      Caller<CreateProcessInstanceWithResultResponse> caller) {
    thread.submit(
        caller,
        engine -> {
          var instance = engine.transaction(() -> Commands.create(engine, request.getRequest()));
          thread.results().add(instance, request, caller);
        });
  }
}
