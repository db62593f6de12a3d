package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user wrote in {@code sluice.yaml}, with environment variables filled in.
 *
 * @param project the name that keeps its processes apart from those of others on a cluster
 * @param connections the databases
 * @param services the connections that are no databases
 * @param workSchema null leaves the name to each connection's database
 * @param camundaClient the starter's properties by full name, such as {@code
 *     camunda.client.grpc-address}; empty means the embedded engine
 */
public record ProjectSettings(
    @Nullable String project,
    Map<String, ConnectionSettings> connections,
    Map<String, ServiceSettings> services,
    @Nullable String workSchema,
    Map<String, String> camundaClient,
    ConsoleSettings console,
    List<Destination> destinations) {

  public ProjectSettings {
    connections = Copies.ordered(connections);
    services = Copies.ordered(services);
    camundaClient = Copies.ordered(camundaClient);
    destinations = List.copyOf(destinations);
  }

  public boolean embeddedEngine() {
    return camundaClient.isEmpty();
  }

  /** The connection of a mapping's targets. */
  public ConnectionSettings connectionOf(Mapping mapping) {
    String name = mapping.connection();
    if (name != null) {
      return connection(name, mapping.origin().at("connection"));
    }
    if (connections.size() == 1) {
      return connections.values().iterator().next();
    }
    throw mapping
        .origin()
        .invalid(
            connections.isEmpty()
                ? "The project has no connection. Add one under 'connections' in sluice.yaml."
                : "'connection' is missing, and the project has several. Name one of: "
                    + String.join(", ", connections.keySet())
                    + ".");
  }

  /** The connection that a mapping names at {@code origin}. */
  public ConnectionSettings connection(String name, Origin origin) {
    ConnectionSettings connection = connections.get(name);
    if (connection == null) {
      throw misnamed(name, origin, "a database");
    }
    return connection;
  }

  /** The connection that a mapping names at {@code origin}, where it must be of certain kinds. */
  public ServiceSettings service(String name, Origin origin, ServiceKind... kinds) {
    ServiceSettings service = services.get(name);
    if (service == null || Stream.of(kinds).noneMatch(kind -> kind.takes(service.url()))) {
      throw misnamed(
          name,
          origin,
          Stream.of(kinds).map(kind -> kind.description()).collect(Collectors.joining(" or ")));
    }
    return service;
  }

  private SluiceException misnamed(String name, Origin origin, String needed) {
    ServiceSettings service = services.get(name);
    if (service == null && !connections.containsKey(name)) {
      List<String> names =
          Stream.concat(connections.keySet().stream(), services.keySet().stream()).toList();
      return origin.invalid(
          "sluice.yaml has no connection '%s'. %s"
              .formatted(name, Suggestions.suggest(name, names)));
    }
    return origin.invalid(
        "The connection '%s' is %s, but %s is needed here. Name another."
            .formatted(
                name, service == null ? "a database" : service.kind().description(), needed));
  }

  /** Leaves out the values of the client's properties, among which are its credentials. */
  @Override
  public String toString() {
    return "ProjectSettings[connections=%s, workSchema=%s, camundaClient=%s]"
        .formatted(connections.keySet(), workSchema, camundaClient.keySet());
  }
}
