package io.sluice.engine.gateway;

import io.camunda.zeebe.gateway.protocol.GatewayGrpc;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.sluice.engine.command.Caller;
import io.sluice.engine.command.Calls;
import io.sluice.engine.command.Commands;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Refusals;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Zeebe's gateway API: which calls there are, and who answers each. */
final class GatewayService {
  private record Stream<A>(ServerCallStreamObserver<A> observer) implements Caller<A> {
    @Override
    public void answer(A response) {
      observer.onNext(response);
      observer.onCompleted();
    }

    @Override
    public void refuse(Status status) {
      observer.onError(status.asRuntimeException());
    }

    @Override
    public boolean hasLeft() {
      return observer.isCancelled();
    }
  }

  private final Calls calls;
  private final ServerServiceDefinition.Builder service =
      ServerServiceDefinition.builder(GatewayGrpc.SERVICE_NAME);
  private final Set<String> supported = new HashSet<>();

  private GatewayService(Calls calls) {
    this.calls = calls;
  }

  static ServerServiceDefinition on(Calls calls, Supplier<InetSocketAddress> socket) {
    return new GatewayService(calls).build(socket);
  }

  private ServerServiceDefinition build(Supplier<InetSocketAddress> socket) {
    command(GatewayGrpc.getTopologyMethod(), (engine, request) -> Commands.topology(socket.get()));
    command(GatewayGrpc.getDeployResourceMethod(), Commands::deploy);
    command(GatewayGrpc.getCreateProcessInstanceMethod(), Commands::create);
    command(GatewayGrpc.getCancelProcessInstanceMethod(), Commands::cancel);
    command(GatewayGrpc.getCompleteJobMethod(), Commands::complete);
    command(GatewayGrpc.getFailJobMethod(), Commands::fail);
    command(GatewayGrpc.getThrowErrorMethod(), Commands::throwError);
    command(GatewayGrpc.getUpdateJobTimeoutMethod(), Commands::updateTimeout);
    command(GatewayGrpc.getUpdateJobRetriesMethod(), Commands::updateRetries);
    command(GatewayGrpc.getResolveIncidentMethod(), Commands::resolve);
    command(GatewayGrpc.getSetVariablesMethod(), Commands::setVariables);
    command(GatewayGrpc.getPublishMessageMethod(), Commands::publish);
    add(
        GatewayGrpc.getActivateJobsMethod(),
        (request, caller) -> {
          // Only this transport asks for the worker's name.
          if (request.getWorker().isBlank()) {
            caller.refuse(
                Refusals.invalidArgument("The worker's name must not be blank").getStatus());
          } else {
            calls.activate(request, caller);
          }
        });
    add(GatewayGrpc.getCreateProcessInstanceWithResultMethod(), calls::createAndAwait);
    for (MethodDescriptor<?, ?> method : GatewayGrpc.getServiceDescriptor().getMethods()) {
      if (!supported.contains(method.getFullMethodName())) {
        refuse(method);
      }
    }
    return service.build();
  }

  private <Q, A> void command(MethodDescriptor<Q, A> method, BiFunction<Engine, Q, A> command) {
    add(method, (request, caller) -> calls.run(engine -> command.apply(engine, request), caller));
  }

  private <Q, A> void refuse(MethodDescriptor<Q, A> method) {
    Status status = Refusals.notBuilt(String.valueOf(method.getBareMethodName())).getStatus();
    add(method, (request, caller) -> caller.refuse(status));
  }

  private <Q, A> void add(MethodDescriptor<Q, A> method, BiConsumer<Q, Caller<A>> work) {
    ServerCalls.ServerStreamingMethod<Q, A> receive =
        (Q request, StreamObserver<A> observer) -> {
          var stream = (ServerCallStreamObserver<A>) observer;
          // With a handler, answering a caller who has left does nothing instead of throwing.
          stream.setOnCancelHandler(() -> {});
          work.accept(request, new Stream<>(stream));
        };
    ServerCallHandler<Q, A> handler =
        method.getType().serverSendsOneMessage()
            ? ServerCalls.asyncUnaryCall(receive::invoke)
            : ServerCalls.asyncServerStreamingCall(receive);
    service.addMethod(method, handler);
    supported.add(method.getFullMethodName());
  }
}
