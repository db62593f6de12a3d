package io.sluice.engine.rest;

import io.grpc.Status;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.command.Failures;

/** A refusal in the REST API's terms, which are those of RFC 9457. */
final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String title;

  private Problem(int status, String title, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.title = title;
  }

  /** A fault in the request's form. As in Camunda, the title is HTTP's and not the engine's. */
  static Problem http(HttpResponseStatus status, String detail) {
    return new Problem(status.code(), status.reasonPhrase(), detail);
  }

  static Problem badRequest(String detail) {
    return http(HttpResponseStatus.BAD_REQUEST, detail);
  }

  static Problem invalid(String detail) {
    return new Problem(400, "INVALID_ARGUMENT", detail);
  }

  static Problem of(Throwable failure) {
    return failure instanceof Problem problem ? problem : of(Failures.statusOf(failure));
  }

  static Problem of(Status refusal) {
    String name = refusal.getCode().name();
    String detail = String.valueOf(refusal.getDescription());
    return switch (refusal.getCode()) {
      case INVALID_ARGUMENT -> invalid(detail);
      case UNAUTHENTICATED -> http(HttpResponseStatus.UNAUTHORIZED, detail);
      case NOT_FOUND -> new Problem(404, name, detail);
      case FAILED_PRECONDITION -> new Problem(409, "INVALID_STATE", detail);
      case ALREADY_EXISTS -> new Problem(409, name, detail);
      case UNIMPLEMENTED -> new Problem(501, name, detail);
      case UNAVAILABLE -> new Problem(503, name, detail);
      case DEADLINE_EXCEEDED -> new Problem(504, name, detail);
      default -> new Problem(500, name, detail);
    };
  }

  int status() {
    return status;
  }

  String title() {
    return title;
  }
}
