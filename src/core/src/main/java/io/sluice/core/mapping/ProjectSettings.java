package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user wrote in {@code sluice.yaml}, with environment variables filled in.
 *
 * @param project the name that keeps its processes apart from those of others on a cluster
 * @param workSchema null leaves the name to each connection's database
 * @param camundaClient the starter's properties by full name, such as {@code
 *     camunda.client.grpc-address}; empty means the embedded engine
 */
public record ProjectSettings(
    @Nullable String project,
    Map<String, ConnectionSettings> connections,
    @Nullable String workSchema,
    Map<String, String> camundaClient,
    ConsoleSettings console) {

  public ProjectSettings {
    connections = Copies.ordered(connections);
    camundaClient = Copies.ordered(camundaClient);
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
      throw origin.invalid(
          "sluice.yaml has no connection '"
              + name
              + "'. "
              + Suggestions.suggest(name, connections.keySet()));
    }
    return connection;
  }

  /** Leaves out the values of the client's properties, among which are its credentials. */
  @Override
  public String toString() {
    return "ProjectSettings[connections=%s, workSchema=%s, camundaClient=%s]"
        .formatted(connections.keySet(), workSchema, camundaClient.keySet());
  }
}
