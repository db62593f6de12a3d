package io.sluice.engine.rest;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.sluice.engine.command.Calls;
import io.sluice.engine.runtime.Refusals;
import io.sluice.engine.state.DocumentStore;
import io.sluice.engine.state.SearchIndex.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Orchestration Cluster REST API v2: which calls there are, and who answers each. */
final class Routes {
  private interface Endpoint {
    void serve(Request request, Exchange exchange) throws IOException;
  }

  private final Map<Pattern, Endpoint> endpoints = new LinkedHashMap<>();

  Routes(Calls calls, Supplier<InetSocketAddress> gateway, DocumentStore store) {
    var cluster = new ClusterEndpoints(calls, gateway);
    add("GET /v2/topology", cluster::topology);
    add("POST /v2/deployments", cluster::deploy);

    var instances = new InstanceEndpoints(calls);
    add("POST /v2/process-instances", instances::create);
    add("POST /v2/process-instances/*/cancellation", instances::cancel);
    add("PUT /v2/element-instances/*/variables", instances::setVariables);
    add("POST /v2/incidents/*/resolution", instances::resolveIncident);
    add("POST /v2/messages/publication", instances::publish);

    var jobs = new JobEndpoints(calls);
    add("POST /v2/jobs/activation", jobs::activate);
    add("POST /v2/jobs/*/completion", jobs::complete);
    add("POST /v2/jobs/*/failure", jobs::fail);
    add("POST /v2/jobs/*/error", jobs::throwError);
    add("PATCH /v2/jobs/*", jobs::update);

    var instanceSearch = new SearchEndpoints(calls, Kind.INSTANCE, Listing.INSTANCES);
    add("POST /v2/process-instances/search", instanceSearch::search);
    add("GET /v2/process-instances/*", instanceSearch::get);
    var incidentSearch = new SearchEndpoints(calls, Kind.INCIDENT, Listing.INCIDENTS);
    add("POST /v2/incidents/search", incidentSearch::search);
    add("GET /v2/incidents/*", incidentSearch::get);
    add("POST /v2/process-instances/*/incidents/search", incidentSearch::searchWithinInstance);

    var taskSearch = new SearchEndpoints(calls, Kind.USER_TASK, Listing.USER_TASKS);
    add("POST /v2/user-tasks/search", taskSearch::search);
    add("GET /v2/user-tasks/*", taskSearch::get);
    var tasks = new UserTaskEndpoints(calls);
    add("GET /v2/user-tasks/*/form", tasks::form);
    add("POST /v2/user-tasks/*/variables/search", tasks::variables);
    add("POST /v2/user-tasks/*/assignment", tasks::assign);
    add("DELETE /v2/user-tasks/*/assignee", tasks::unassign);
    add("POST /v2/user-tasks/*/completion", tasks::complete);

    var documents = new DocumentEndpoints(store);
    add("POST /v2/documents", documents::create);
    add("POST /v2/documents/batch", documents::createSeveral);
    add("GET /v2/documents/*", documents::download);
    add("DELETE /v2/documents/*", documents::delete);
  }

  void serve(HttpRequest head, Spool body, Exchange exchange) throws IOException {
    String path = new QueryStringDecoder(head.uri()).rawPath();
    String call = head.method().name() + " " + path;
    for (var route : endpoints.entrySet()) {
      Matcher matcher = route.getKey().matcher(call);
      if (matcher.matches()) {
        String subject = matcher.groupCount() == 0 ? "" : matcher.group(1);
        route
            .getValue()
            .serve(new Request(head, new QueryStringDecoder(subject).path(), body), exchange);
        return;
      }
    }
    throw path.startsWith("/v2/")
        ? Refusals.notBuilt(call)
        : Problem.http(HttpResponseStatus.NOT_FOUND, "No endpoint " + call + ".");
  }

  private void add(String route, Endpoint endpoint) {
    endpoints.put(Pattern.compile(route.replace("*", "([^/]+)")), endpoint);
  }
}
