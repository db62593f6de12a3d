package io.sluice.workers.gateway;

import io.camunda.client.api.command.ClientHttpException;
import io.camunda.client.api.command.ProblemException;
import io.grpc.Status;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.util.Objects;

/** What an exception of the client means, whichever transport it came over. */
record Fault(Cause cause, String detail) {
  enum Cause {
    /** The engine itself says that it has no such thing. */
    NOT_FOUND,
    WRONG_STATE,
    BAD_REQUEST,
    UNAUTHENTICATED,
    FORBIDDEN,
    WRONG_SECRET,
    NO_TOKEN,
    /** An answer that is not the engine's, such as a proxy's error or a login page. */
    FOREIGN,
    AWAY
  }

  static Fault of(Throwable exception) {
    Throwable root = exception;
    for (Throwable cause = exception; cause != null; cause = cause.getCause()) {
      if (cause instanceof ClientHttpException http) {
        return ofHttp(http);
      }
      root = cause;
    }
    Status status = Status.fromThrowable(exception);
    if (status.getCause() != null) {
      return new Fault(Cause.AWAY, messageOf(root));
    }
    String detail = Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    return new Fault(
        switch (status.getCode()) {
          case NOT_FOUND -> Cause.NOT_FOUND;
          case FAILED_PRECONDITION -> Cause.WRONG_STATE;
          case INVALID_ARGUMENT, ALREADY_EXISTS -> Cause.BAD_REQUEST;
          // Also what gRPC makes of a proxy's 404.
          case UNIMPLEMENTED -> Cause.FOREIGN;
          case UNAUTHENTICATED -> Cause.UNAUTHENTICATED;
          case PERMISSION_DENIED -> Cause.FORBIDDEN;
          default -> Cause.AWAY;
        },
        detail.startsWith("HTTP status code") ? detail.lines().findFirst().orElseThrow() : detail);
  }

  /** The client gives the token service's status only in words. */
  static Fault ofTokenRequest(IOException exception) {
    String detail = messageOf(exception);
    return new Fault(
        detail.matches("(?s).*status code 40[013].*") ? Cause.WRONG_SECRET : Cause.NO_TOKEN,
        detail);
  }

  /**
   * Only a problem body speaks for the engine. Camunda titles it with the kind of rejection, so a
   * "Not Found" is about the path. Any other body is left out of the message: it may be a whole
   * page.
   */
  private static Fault ofHttp(ClientHttpException http) {
    String detail = "HTTP " + http.code();
    String title = null;
    if (http instanceof ProblemException problem && problem.details() != null) {
      title = problem.details().getTitle();
      detail += ", " + Objects.requireNonNullElse(problem.details().getDetail(), "" + title);
    }
    boolean problem = title != null;
    return new Fault(
        switch (http.code()) {
          case 400, 413 -> problem ? Cause.BAD_REQUEST : Cause.FOREIGN;
          case 401 -> Cause.UNAUTHENTICATED;
          case 403 -> Cause.FORBIDDEN;
          case 404 -> "NOT_FOUND".equals(title) ? Cause.NOT_FOUND : Cause.FOREIGN;
          case 409 -> problem ? Cause.WRONG_STATE : Cause.FOREIGN;
          default -> http.code() == 429 || http.code() >= 500 ? Cause.AWAY : Cause.FOREIGN;
        },
        detail);
  }

  SluiceException.Kind kind() {
    return switch (cause) {
      case WRONG_SECRET, NO_TOKEN, FOREIGN, AWAY -> SluiceException.Kind.TRANSIENT;
      default -> SluiceException.Kind.INVALID;
    };
  }

  /** In words that a user can act on. */
  String explain(String address) {
    return switch (cause) {
          case NOT_FOUND, WRONG_STATE, BAD_REQUEST -> "";
          case UNAUTHENTICATED, FORBIDDEN ->
              "Camunda refuses this client. Check camunda.client.auth, and the client's permissions and tenant: ";
          case WRONG_SECRET ->
              "The token service refuses this client's id or secret. Check client-id and client-secret in camunda.client.auth: ";
          case NO_TOKEN ->
              "The token service is unreachable or busy. Check camunda.client.auth.token-url: ";
          case FOREIGN ->
              "What answers at %s is not Camunda's API. Check camunda.client's addresses, with their paths, and any proxy in between: "
                  .formatted(address);
          case AWAY ->
              "Camunda at %s is unreachable or busy. Check that it is up, and camunda.client's addresses: "
                  .formatted(address);
        }
        + detail;
  }

  private static String messageOf(Throwable exception) {
    return Objects.requireNonNullElse(exception.getMessage(), exception.getClass().getSimpleName());
  }
}
