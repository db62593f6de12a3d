package io.sluice.engine.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.command.Calls;
import io.sluice.engine.feel.Json;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Forms;
import io.sluice.engine.runtime.Variables;
import io.sluice.engine.state.SearchIndex.Kind;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a task list calls, apart from the search for tasks. Only REST has these. */
record UserTaskEndpoints(Calls calls) {
  /** Where a cluster cuts a variable's value in a search, unless it is set otherwise. */
  private static final int LONGEST_VALUE = 8_191;

  private static final long KEY_BITS = (1L << 53) - 1;

  void assign(Request request, Exchange exchange) throws IOException {
    long key = request.key();
    Fields body = request.requiredJson();
    String assignee = body.requiredText("assignee");
    boolean allowOverride = body.flag("allowOverride", true);
    finish(body);
    calls.perform(
        engine -> engine.userTasks().assign(key, assignee, allowOverride),
        exchange.acknowledging());
  }

  void unassign(Request request, Exchange exchange) {
    long key = request.key();
    calls.perform(engine -> engine.userTasks().unassign(key), exchange.acknowledging());
  }

  void complete(Request request, Exchange exchange) throws IOException {
    long key = request.key();
    Fields body = request.json();
    Map<String, Object> variables = Json.document(body.variables());
    finish(body);
    calls.perform(engine -> engine.userTasks().complete(key, variables), exchange.acknowledging());
  }

  void form(Request request, Exchange exchange) {
    long key = request.key();
    calls.run(
        engine -> formOf(engine, key),
        exchange.caller(
            form ->
                form.ifPresentOrElse(
                    found -> exchange.json(HttpResponseStatus.OK, found), exchange::noContent)));
  }

  void variables(Request request, Exchange exchange) throws IOException {
    long key = request.key();
    Search search = new Search(Listing.VARIABLES, request.json());
    calls.run(
        engine -> {
          Map<String, Object> task = SearchEndpoints.entry(engine, Kind.USER_TASK, key);
          return engine.userTasks().variables(key).stream()
              .map(variable -> entry(variable, task))
              .toList();
        },
        exchange.answering(search::over));
  }

  /** Only task listeners see an action, and a model that has any is not deployed. */
  private static void finish(Fields body) {
    var unused = body.text("action");
    body.refuseTheRest();
  }

  /** The schema is the file's text, as Camunda 8.8 sends it. */
  private static Optional<Object> formOf(Engine engine, long taskKey) {
    if (!(SearchEndpoints.entry(engine, Kind.USER_TASK, taskKey).get("formKey")
        instanceof Long key)) {
      return Optional.empty();
    }
    Forms.Version form = engine.forms().get(key);
    return Optional.of(
        Map.of(
            "formKey", key.toString(),
            "formId", form.formId(),
            "version", form.version(),
            "tenantId", form.tenant(),
            "schema", engine.forms().schema(form)));
  }

  private static Map<String, Object> entry(Variables.Scoped variable, Map<String, Object> task) {
    Map<String, Object> entry = new HashMap<>(task);
    entry.keySet().retainAll(Set.of("tenantId", "processInstanceKey"));
    entry.put("name", variable.name());
    entry.put("value", Ascii.truncate(variable.json(), LONGEST_VALUE, ""));
    entry.put("isTruncated", variable.json().length() > LONGEST_VALUE);
    entry.put("scopeKey", variable.scopeKey());
    // The engine stores variables by scope and name, so their key is made of these.
    String identity = variable.scopeKey() + " " + variable.name();
    entry.put("variableKey", Hashing.sha256().hashString(identity, UTF_8).asLong() & KEY_BITS);
    return entry;
  }
}
