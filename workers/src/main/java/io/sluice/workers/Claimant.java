package io.sluice.workers;

import io.sluice.bpmn.Owner;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.ProjectToken;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This project as it presents itself to a cluster: by those of its work schemas that are up. */
final class Claimant {
  private final Project project;
  private final ConnectedEngine engine;
  private final Map<String, ProjectToken> tokens = new HashMap<>();
  private @Nullable SluiceException failure;

  private Claimant(Project project, ConnectedEngine engine) {
    this.project = project;
    this.engine = engine;
  }

  /** Makes a work schema only if the project has none yet. */
  static Claimant of(Project project, ConnectedEngine engine) {
    Claimant claimant = new Claimant(project, engine);
    AuditTrail audit = new AuditTrail(project);
    Set<String> targets = new LinkedHashSet<>(audit.connections(null));
    if (targets.isEmpty()) {
      targets.addAll(project.folder().settings().connections().keySet());
    }
    claimant.forEach(
        targets, name -> audit.withWorkSchema(name).ifPresent(database -> claimant.add(name)));
    if (claimant.failure == null) {
      claimant.forEach(
          targets,
          name -> {
            if (claimant.tokens.isEmpty()) {
              claimant.add(name);
            }
          });
    }
    if (claimant.tokens.isEmpty()) {
      throw claimant.failure != null
          ? claimant.failure
          : SluiceException.invalid(
              "The project has no connection. Add one under 'connections' in sluice.yaml");
    }
    return claimant;
  }

  Owner owner() {
    Map<String, String> fingerprints = new HashMap<>();
    tokens.forEach((connection, token) -> fingerprints.put(connection, token.fingerprint()));
    return new Owner(fingerprints, Set.copyOf(project.folder().mappingNames()));
  }

  /** Why a database was left out that the cluster might have known the project by. */
  Optional<SluiceException> outage() {
    return Optional.ofNullable(failure).filter(e -> e.kind() == SluiceException.Kind.TRANSIENT);
  }

  /** Whether some cluster has been told of the project. */
  boolean hasClaimed() {
    return tokens.values().stream().anyMatch(ProjectToken::claimed);
  }

  /** Becomes a stranger to the cluster that has known the project so far. */
  void renewTokens() {
    for (String connection : Set.copyOf(tokens.keySet())) {
      ProjectToken.renew(project.database(connection), engine.id());
      add(connection);
    }
  }

  void markClaimed() {
    tokens.forEach(
        (connection, token) -> {
          if (!token.claimed()) {
            ProjectToken.markClaimed(project.database(connection), engine.id());
          }
        });
  }

  private void add(String connection) {
    tokens.put(connection, ProjectToken.of(project.prepared(connection), engine.id()));
  }

  private void forEach(Set<String> connections, Consumer<String> action) {
    for (String connection : connections) {
      try {
        action.accept(connection);
      } catch (SluiceException e) {
        failure = e;
      }
    }
  }
}
