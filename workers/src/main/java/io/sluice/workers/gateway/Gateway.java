package io.sluice.workers.gateway;

import io.camunda.client.CamundaClient;
import io.camunda.client.api.command.FinalCommandStep;
import io.camunda.client.api.search.enums.IncidentState;
import io.camunda.client.api.search.request.FinalSearchRequestStep;
import io.camunda.client.api.search.response.Incident;
import io.sluice.core.SluiceException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Sends commands to the engine, and reads its refusals the same way over gRPC and REST. */
public final class Gateway {
  /** How long a cluster's search API may take to show a change. */
  public static final Duration SEARCH_LAG = Duration.ofSeconds(15);

  /** What the client has where it was given no REST address. */
  public static final URI NO_REST_ADDRESS = URI.create("http://0.0.0.0:8080");

  /** What a job gets when its run is resumed: the default of a model. */
  private static final int RETRIES = 3;

  private static final Duration SEARCH_PAUSE = Duration.ofMillis(200);
  private static final int MOST_INCIDENTS = 1_000;

  private static final URI STARTERS_REST_ADDRESS = URI.create("http://localhost:8088");

  private final CamundaClient client;
  private final Admission admission;

  /** What the engine made of a command about a job, an incident or an instance. */
  public enum Verdict {
    ACCEPTED,
    /** It has ended, was cancelled, or never was. */
    NOT_FOUND,
    WRONG_STATE
  }

  public Gateway(CamundaClient client) {
    this.client = client;
    this.admission = new Admission(client.getConfiguration().getCredentialsProvider());
  }

  public CamundaClient client() {
    return client;
  }

  /** Whether commands go over REST. Searches always do. */
  public boolean prefersRest() {
    return client.getConfiguration().preferRestOverGrpc();
  }

  /** False for a client that was given only a gRPC address, and would search some other server. */
  public boolean canSearch() {
    URI rest = client.getConfiguration().getRestAddress();
    boolean strayDefault =
        rest.equals(STARTERS_REST_ADDRESS)
            && !rest.getHost().equals(client.getConfiguration().getGrpcAddress().getHost());
    return prefersRest() || !(rest.equals(NO_REST_ADDRESS) || strayDefault);
  }

  /** The tenant in which the client deploys and starts processes. */
  public String tenant() {
    return client.getConfiguration().getDefaultTenantId();
  }

  /**
   * Sends a command and returns its response.
   *
   * @param action what it is for, as in "Cannot deploy sales.bpmn"
   * @throws GatewayException TRANSIENT if the engine is away or busy, INVALID if it refuses
   */
  public <T> T call(String action, FinalCommandStep<T> command) {
    return exchange(action, () -> command.send().join());
  }

  /** As {@link #call}, for what only the REST API has. */
  public <T> T callOverRest(String action, FinalCommandStep<T> command) {
    if (!canSearch()) {
      throw SluiceException.invalid(
          "Cannot %s: only Camunda's REST API can. Set camunda.client.rest-address"
              .formatted(action));
    }
    return exchange(action, /* overRest= */ true, () -> command.send().join());
  }

  /** As {@link #call}, for a caller that sends and waits by itself. */
  public <T> T exchange(String action, Supplier<T> request) {
    return exchange(action, prefersRest(), request);
  }

  /** As {@link #call}, for a command whose subject may be gone. */
  public Verdict send(String action, FinalCommandStep<?> command) {
    try {
      call(action, command);
      return Verdict.ACCEPTED;
    } catch (GatewayException e) {
      return switch (e.reason()) {
        case NOT_FOUND -> Verdict.NOT_FOUND;
        case WRONG_STATE -> Verdict.WRONG_STATE;
        default -> throw e;
      };
    }
  }

  /** Sets a job's deadline to this long from now. For one that no worker has, WRONG_STATE. */
  public Verdict setTimeout(long jobKey, Duration timeout) {
    try {
      return send("set a job's timeout", client.newUpdateTimeoutCommand(jobKey).timeout(timeout));
    } catch (GatewayException e) {
      // REST calls every refused update of a job an invalid argument.
      if (e.reason() == Fault.Cause.BAD_REQUEST) {
        return Verdict.WRONG_STATE;
      }
      throw e;
    }
  }

  /** Only a root instance can be cancelled; for a called one the verdict is WRONG_STATE. */
  public Verdict cancel(long instanceKey) {
    return send("cancel the process instance", client.newCancelInstanceCommand(instanceKey));
  }

  /**
   * Asks by setting variables: gRPC has no query, and the search API lags behind the engine. REST
   * refuses to set none, so it gets one that never changes.
   */
  public boolean isGone(long instanceKey) {
    return send(
            "look for the process instance",
            client
                .newSetVariablesCommand(instanceKey)
                .variables(prefersRest() ? "{\"sluiceWatches\": true}" : "{}"))
        == Verdict.NOT_FOUND;
  }

  /**
   * The open incidents of an instance and of all that it has called, as a cluster's search shows
   * them; nothing if that does not show the instance.
   */
  public Optional<List<Incident>> incidentsWithin(long instanceKey) {
    try {
      return Optional.of(
          openIncidents(
              client
                  .newIncidentsByProcessInstanceSearchRequest(instanceKey)
                  .page(page -> page.limit(MOST_INCIDENTS))));
    } catch (GatewayException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Has a job offered again at once, whether it has an incident or a worker died with it.
   *
   * @param search whether to ask a cluster's search API for the incident
   * @return false if the job is there, but neither a worker nor a known incident has it
   */
  public boolean offerAgain(long jobKey, boolean search) {
    Instant deadline = Instant.now().plus(SEARCH_LAG);
    while (!offerWithoutSearch(jobKey)) {
      if (!search || Instant.now().isAfter(deadline)) {
        return false;
      }
      if (!canSearch()) {
        throw SluiceException.invalid(
            "Only Camunda's REST API can find the incident of job %d. Set camunda.client.rest-address, or use Retry in Operate"
                .formatted(jobKey));
      }
      if (openIncidents(
              client
                  .newIncidentSearchRequest()
                  .filter(filter -> filter.jobKey(jobKey).state(IncidentState.ACTIVE)))
          .stream()
          .anyMatch(incident -> resolve(incident.getIncidentKey()))) {
        return true;
      }
      Pause.of(SEARCH_PAUSE);
    }
    return true;
  }

  /** Over the embedded engine's gRPC a job's incident has the job's key. In a cluster none has. */
  private boolean offerWithoutSearch(long jobKey) {
    Verdict retries =
        send("raise a job's retries", client.newUpdateRetriesCommand(jobKey).retries(RETRIES));
    // A key that is no job's may be that of an incident in the model itself.
    return resolve(jobKey)
        || retries == Verdict.NOT_FOUND
        || setTimeout(jobKey, Duration.ofMillis(1)) != Verdict.WRONG_STATE;
  }

  private boolean resolve(long incidentKey) {
    return send("resolve the incident", client.newResolveIncidentCommand(incidentKey))
        == Verdict.ACCEPTED;
  }

  private List<Incident> openIncidents(FinalSearchRequestStep<Incident> search) {
    return exchange(
            "search for incidents, which needs REST and the permission READ_PROCESS_INSTANCE",
            /* overRest= */ true,
            () -> search.send().join())
        .items()
        .stream()
        .filter(incident -> incident.getState() == IncidentState.ACTIVE)
        .toList();
  }

  private <T> T exchange(String action, boolean overRest, Supplier<T> request) {
    Optional<Fault> obstacle = admission.obstacle();
    if (obstacle.isPresent()) {
      throw new GatewayException(action, obstacle.get(), address(overRest), null);
    }
    try {
      T response = request.get();
      admission.granted();
      return response;
    } catch (RuntimeException e) {
      Fault fault = Fault.of(e);
      switch (fault.cause()) {
        case UNAUTHENTICATED -> admission.refused(fault);
        case NOT_FOUND, WRONG_STATE, BAD_REQUEST -> admission.granted();
        default -> {}
      }
      throw new GatewayException(action, fault, address(overRest), e);
    }
  }

  private String address(boolean rest) {
    var settings = client.getConfiguration();
    URI address = rest ? settings.getRestAddress() : settings.getGrpcAddress();
    return address.getHost()
        + (address.getPort() < 0 ? "" : ":" + address.getPort())
        + address.getPath();
  }
}
