package io.sluice.engine;

import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static io.sluice.engine.Models.task;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The REST API on the wire. Statuses and titles are those of github.com/camunda/camunda, in
 * zeebe/gateway-rest: its validators, RestErrorMapper and GlobalControllerExceptionHandler. What
 * the engine has not built is a 501, or a 400 that names the property.
 */
class RestTest extends SharedEngine {
  private final PlainHttp http = new PlainHttp(embedded);

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /v2/process-instances | {} | 400 INVALID_ARGUMENT | At least one of
          POST /v2/process-instances | {"processDefinitionId": "p", "processDefinitionKey": "1"} | 400 INVALID_ARGUMENT | Only one of
          POST /v2/process-instances | {"processDefinitionKey": "one"} | 400 Bad Request | [processDefinitionKey] cannot be parsed
          POST /v2/process-instances | {"processDefinitionKey": "1", "variables": [1]} | 400 Bad Request | [variables] cannot be parsed
          POST /v2/process-instances | {"processDefinitionKey": "1", "tags": ["a"]} | 400 Bad Request | [tags]
          POST /v2/process-instances | {"processDefinitionKey": "1", "tenantId": "a"} | 400 INVALID_ARGUMENT | multi-tenancy is disabled
          POST /v2/process-instances | {"processDefinitionKey": "1"} | 404 NOT_FOUND | the key 1
          POST /v2/process-instances | '' | 400 Bad Request | body is missing
          POST /v2/process-instances | {" | 400 Bad Request | Failed to read
          POST /v2/process-instances/1/cancellation | {"operationReference": 0} | 400 INVALID_ARGUMENT | operationReference
          POST /v2/process-instances/x/cancellation | '' | 400 Bad Request | not a key
          PUT /v2/element-instances/1/variables | {"variables": {}} | 400 INVALID_ARGUMENT | No variables provided
          POST /v2/jobs/activation | {"type": "a", "maxJobsToActivate": 1} | 400 INVALID_ARGUMENT | No timeout provided
          POST /v2/jobs/activation | {"type": "a", "timeout": 1, "maxJobsToActivate": 0} | 400 INVALID_ARGUMENT | At least one job
          POST /v2/jobs/1/error | {"errorCode": " "} | 400 INVALID_ARGUMENT | No errorCode provided
          POST /v2/jobs/1/completion | {"result": {"type": "userTask"}} | 400 Bad Request | [result]
          PATCH /v2/jobs/1 | {"changeset": {}} | 400 INVALID_ARGUMENT | [retries, timeout]
          POST /v2/messages/publication | {} | 400 INVALID_ARGUMENT | No name provided
          POST /v2/incidents/search | {"filter": {"state": "OPEN"}} | 400 Bad Request | [filter.state]
          POST /v2/incidents/search | {"filter": {"jobKey": {"$eq": "1"}}} | 400 Bad Request | [filter.jobKey]
          POST /v2/incidents/search | {"filter": {"creationTime": "today"}} | 400 INVALID_ARGUMENT | RFC 3339
          POST /v2/incidents/search | {"sort": [{"field": "size"}]} | 400 Bad Request | [sort.field]
          POST /v2/incidents/search | {"page": {"limit": -1}} | 400 INVALID_ARGUMENT | page.limit
          POST /v2/incidents/search | {"page": {"after": "?"}} | 400 INVALID_ARGUMENT | not a cursor
          POST /v2/user-tasks/search | {"filter": {"localVariables": [{"name": "a"}]}} | 400 Bad Request | [filter.localVariables]
          POST /v2/user-tasks/search | {"filter": {"priority": {"$like": "1"}}} | 400 Bad Request | [filter.priority.$like]
          POST /v2/deployments | {} | 415 Unsupported Media Type | multipart/form-data
          POST /v2/signals/broadcast | {} | 501 UNIMPLEMENTED | does not support POST /v2/signals/broadcast
          GET /context/v2/topology | '' | 404 Not Found | No endpoint
          """)
  void aRefusalIsAProblem(String call, String body, String refusal, String detail)
      throws Exception {
    HttpResponse<String> response = http.send(call, body);

    JsonNode problem = PlainHttp.json(response);
    assertThat(response.statusCode() + " " + problem.get("title").asText()).isEqualTo(refusal);
    assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(problem.get("status").asInt()).isEqualTo(response.statusCode());
    assertThat(problem.get("detail").asText()).contains(detail);
    assertThat(call).endsWith(" " + problem.get("instance").asText());
  }

  @Test
  void keysAreTextAndVariablesKeepTheirNulls() throws Exception {
    engine.deploy(file(process("empty")));

    JsonNode instance =
        PlainHttp.json(
            http.send(
                "POST /v2/process-instances",
                """
                {"processDefinitionId": "empty", "processDefinitionVersion": 1,
                 "awaitCompletion": true, "variables": {"a": null, "b": [], "c": "é"}}
                """));

    assertThat(instance.get("processInstanceKey").isTextual()).isTrue();
    assertThat(instance.get("variables")).hasToString("{\"a\":null,\"b\":[],\"c\":\"é\"}");
  }

  @Test
  void aCommandOfMoreThanFourMegabytesAndABrokenFormAreRefused() throws Exception {
    var broken =
        http.request(
                "POST /v2/documents",
                "--b\r\nContent-Disposition: form-data; name=file\r\n\r\ncut off")
            .setHeader("Content-Type", "multipart/form-data; boundary=b");

    assertThat(http.send("POST /v2/messages/publication", " ".repeat(4_200_000)).statusCode())
        .isEqualTo(413);
    assertThat(PlainHttp.send(broken).statusCode()).isEqualTo(400);
  }

  /** From docs.camunda.io/docs/apis-tools/java-client/job-worker, on closing a client. */
  @Test
  void aClosedLongPollStillTakesAJob() throws Exception {
    engine.deploy(file(process("lost", task("unheard"), path("start", "unheard"))));
    String poll = "{\"type\": \"unheard\", \"timeout\": 3600000, \"maxJobsToActivate\": 1}";
    try (Socket socket =
        new Socket(
            InetAddresses.forString(embedded.restAddress().getHost()),
            embedded.restAddress().getPort())) {
      String head =
          "POST /v2/jobs/activation HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
              .formatted(embedded.token(), poll.length());
      socket.getOutputStream().write((head + poll).getBytes(UTF_8));
      socket.shutdownOutput();
      assertThat(socket.getInputStream().read()).as("the server has closed too").isEqualTo(-1);
    }

    // Nothing shows when the poll has reached the engine, so jobs are made until one is missing.
    boolean taken = false;
    for (int attempt = 0; attempt < 100 && !taken; attempt++) {
      engine.start("lost", Map.of());
      taken = engine.offered("unheard").isEmpty();
    }

    assertThat(taken).isTrue();
  }
}
