package io.sluice.bpmn;

import io.sluice.core.Json;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The project that has a {@link Namespace} on a cluster. It is kept there as a process that ends at
 * once with these variables: unlike a search, that needs no REST and does not lag.
 *
 * @param databases the fingerprints of its work schemas, by connection
 */
public record Owner(Map<String, String> databases, Set<String> mappings) {
  public static final String PROCESS_ID = "sluice.project";

  public Owner {
    databases = Collections.unmodifiableMap(new TreeMap<>(databases));
    mappings = Collections.unmodifiableSet(new TreeSet<>(mappings));
  }

  /**
   * Projects that share a work schema differ in their mappings. Those that share one of several
   * databases differ in another.
   */
  public boolean isSameProject(Owner other) {
    return !Collections.disjoint(databases.values(), other.databases.values())
        && databases.entrySet().stream()
            .allMatch(
                own ->
                    other
                        .databases
                        .getOrDefault(own.getKey(), own.getValue())
                        .equals(own.getValue()))
        && (mappings.isEmpty()
            || other.mappings.isEmpty()
            || !Collections.disjoint(mappings, other.mappings));
  }

  /** All that either knows of the project. */
  public Owner with(Owner other) {
    Map<String, String> allDatabases = new TreeMap<>(databases);
    allDatabases.putAll(other.databases);
    Set<String> allMappings = new TreeSet<>(mappings);
    allMappings.addAll(other.mappings);
    return new Owner(allDatabases, allMappings);
  }

  public Resource model() {
    Diagram diagram = new Diagram(PROCESS_ID, "Sluice: whose processes these are");
    // JSON is FEEL.
    Node asked =
        event(diagram, "startEvent", "owner.asked", "Owner asked for", 180)
            .output("databases", Json.write(databases))
            .output("mappings", Json.write(mappings));
    diagram.connect(Exit.right(asked), event(diagram, "endEvent", "owner.told", "Owner told", 320));
    return diagram.finish();
  }

  private static Node event(Diagram diagram, String kind, String id, String name, int x) {
    return diagram
        .add(kind, id, new Box(x, Track.LINE, Track.EVENT, Track.EVENT))
        .named(name)
        .labelBelow();
  }
}
