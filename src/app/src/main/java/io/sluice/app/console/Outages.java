package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Has one request wait once for a database that is down, and not for each of its mappings. */
final class Outages {
  private final Project project;
  private final Map<String, SluiceException> byConnection = new HashMap<>();

  Outages(Project project) {
    this.project = project;
  }

  <T> T read(String name, Function<Mapping, T> work) {
    Mapping mapping = project.folder().mapping(name);
    String connection = project.folder().settings().connectionOf(mapping).name();
    SluiceException known = byConnection.get(connection);
    if (known != null) {
      throw known;
    }
    try {
      return work.apply(mapping);
    } catch (SluiceException fault) {
      if (fault.kind() == SluiceException.Kind.TRANSIENT) {
        byConnection.put(connection, fault);
      }
      throw fault;
    }
  }
}
