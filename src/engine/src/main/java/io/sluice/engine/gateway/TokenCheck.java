package io.sluice.engine.gateway;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.sluice.engine.command.Admission;

/** Turns away a gRPC call without the token, before its request is read. */
record TokenCheck(Admission admission) implements ServerInterceptor {
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (admission.admits(headers.get(AUTHORIZATION))) {
      return next.startCall(call, headers);
    }
    call.close(Admission.refusal(), new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
