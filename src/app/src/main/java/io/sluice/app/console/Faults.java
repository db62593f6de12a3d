package io.sluice.app.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.Traces;
import io.sluice.core.errorstack.edits.ConflictException;
import io.sluice.core.errorstack.edits.ForbiddenException;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.ledger.Status;
import io.sluice.core.review.OpenReview;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.runtime.UnfinishedRunException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;

/** Answers every failure with {@code {"error": message}}. */
@RestControllerAdvice
class Faults {
  private static final Logger log = LoggerFactory.getLogger(Faults.class);

  /** For the filters, which run before any controller. */
  static void write(HttpServletResponse response, HttpStatus status, String message)
      throws IOException {
    response.setStatus(status.value());
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response
        .getOutputStream()
        .write(Json.write(Map.of("error", message)).getBytes(StandardCharsets.UTF_8));
  }

  @ExceptionHandler
  ResponseEntity<Object> refused(SluiceException fault, HttpServletRequest request) {
    HttpStatus status =
        switch (fault.kind()) {
          case INVALID ->
              fault instanceof ConflictException ? HttpStatus.CONFLICT : HttpStatus.BAD_REQUEST;
          case NEEDS_ATTENTION -> HttpStatus.CONFLICT;
          case TRANSIENT -> HttpStatus.SERVICE_UNAVAILABLE;
          case FAILED -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    // A database's message may quote a row.
    boolean withheld =
        fault.kind() != SluiceException.Kind.INVALID
            && fault.kind() != SluiceException.Kind.TRANSIENT
            && request.getAttribute(Gate.CALLER) instanceof Caller caller
            && caller.missesColumns();
    return answer(status, withheld ? "This failed. " + HiddenColumns.WITHHELD : fault.getMessage());
  }

  @ExceptionHandler
  ResponseEntity<Object> forbidden(ForbiddenException fault) {
    return answer(HttpStatus.FORBIDDEN, fault.getMessage());
  }

  /** Its own message names commands. The page makes a link of the run's id. */
  @ExceptionHandler
  ResponseEntity<Object> inTheWay(UnfinishedRunException fault) {
    RunSummary run = fault.run();
    return answer(
        HttpStatus.CONFLICT,
        "Run %s of '%s' is %s, so nothing was started. %s"
            .formatted(
                run.id(),
                run.mapping(),
                run.status() == Status.SUSPENDED ? "suspended" : "unfinished",
                OpenReview.isMessage(run.message())
                    ? "Complete its review first"
                    : "Resume or abort it first"));
  }

  @ExceptionHandler
  ResponseEntity<Object> unreadable(HttpMessageNotReadableException fault) {
    String message = "The request needs a JSON object as its body";
    if (fault.getCause() instanceof UnrecognizedPropertyException unknown) {
      message = "The request has the unknown key '%s'".formatted(unknown.getPropertyName());
    } else if (fault.getCause() instanceof JsonProcessingException json) {
      message = "The request's JSON cannot be read: " + json.getOriginalMessage();
    }
    return answer(HttpStatus.BAD_REQUEST, message);
  }

  @ExceptionHandler
  ResponseEntity<Object> mistyped(MethodArgumentTypeMismatchException fault) {
    return answer(
        HttpStatus.BAD_REQUEST,
        "'%s' is not a valid value of '%s'".formatted(fault.getValue(), fault.getName()));
  }

  @ExceptionHandler
  ResponseEntity<Object> other(Exception fault, HttpServletResponse response) throws Exception {
    if (response.isCommitted()) {
      // Only a broken connection can still tell the client that its download is incomplete.
      throw fault;
    }
    if (fault instanceof ErrorResponse known) {
      return answer(known.getStatusCode(), String.valueOf(known.getBody().getDetail()));
    }
    log.error("A request to the console failed: {}", Traces.withoutMessages(fault));
    return answer(
        HttpStatus.INTERNAL_SERVER_ERROR, "Sluice itself failed. Its log has the details");
  }

  private static ResponseEntity<Object> answer(HttpStatusCode status, String message) {
    return ResponseEntity.status(status)
        .contentType(MediaType.APPLICATION_JSON)
        .body(Map.of("error", message));
  }
}
