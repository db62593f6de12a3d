package io.sluice.engine.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import io.sluice.engine.model.Action;
import io.sluice.engine.model.InvalidModelException;
import io.sluice.engine.model.ModelReader;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.ProcessModel;
import io.sluice.engine.model.Trigger;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.Table;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;

/** The deployed processes, with Zeebe's rules for versions and duplicates. */
public final class Definitions {
  /** A file in a deployment. */
  public static final class Resource {
    private final String name;
    private final byte[] content;
    private final String checksum;

    public Resource(String name, byte[] content) {
      this.name = name;
      this.content = content;
      this.checksum = Hashing.sha256().hashBytes(content).toString();
    }
  }

  /** The answer to a deployment. */
  public record Deployed(long key, List<Definition> definitions) {}

  private final Engine engine;
  private final Table<Definition> table;
  private final Cache<Long, ProcessDefinitionEntity> graphs =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(256).build();

  Definitions(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("definition", Definition.class);
  }

  /** If any file differs from its latest version, every process in the request gets a new one. */
  public Deployed deploy(String tenant, List<Resource> resources) {
    if (resources.isEmpty()) {
      throw Refusals.invalidArgument("A deployment needs at least one resource");
    }
    long deploymentKey = engine.nextKey();
    List<List<Definition>> unchanged =
        resources.stream().map(resource -> unchanged(tenant, resource)).toList();
    if (unchanged.stream().noneMatch(List::isEmpty)) {
      return new Deployed(deploymentKey, unchanged.stream().flatMap(List::stream).toList());
    }
    List<Definition> added = new ArrayList<>();
    readAll(resources)
        .forEach(
            (resource, models) -> {
              long resourceKey = engine.nextKey();
              engine.documents.put(
                  resourceKey, Base64.getEncoder().encodeToString(resource.content));
              models.forEach(
                  model -> added.add(add(tenant, model, deploymentKey, resourceKey, resource)));
            });
    return new Deployed(deploymentKey, added);
  }

  /** The newest of those wanted that has reached every partition, and so can be started. */
  public Optional<Definition> distributed(String tenant, Predicate<Definition> wanted) {
    long lag = engine.settings().deploymentLag().toMillis();
    long now = System.currentTimeMillis();
    return of(tenant)
        .filter(wanted)
        .filter(definition -> lag == 0 || Database.timeOf(definition.key()) + lag <= now)
        .reduce((older, newer) -> newer);
  }

  Definition get(long key) {
    return table.find(key).orElseThrow();
  }

  /** The definition that an execution runs. */
  Definition runBy(ExecutionEntity execution) {
    return get(Long.parseLong(execution.getProcessDefinitionId()));
  }

  Optional<Definition> latest(String tenant, String processId) {
    return newest(tenant, processId, definition -> true);
  }

  /** The version that was deployed together with the caller. */
  Optional<Definition> beside(Definition caller, String processId) {
    return newest(caller.tenant(), processId, it -> it.deploymentKey() == caller.deploymentKey());
  }

  Collection<Definition> allLatest(String tenant) {
    Map<String, Definition> latest = new LinkedHashMap<>();
    of(tenant).forEach(definition -> latest.put(definition.processId(), definition));
    return latest.values();
  }

  private Stream<Definition> of(String tenant) {
    return table.all().filter(definition -> definition.tenant().equals(tenant));
  }

  ProcessDefinitionEntity graph(long key) {
    ProcessDefinitionEntity graph = graphs.getIfPresent(key);
    if (graph != null) {
      return graph;
    }
    Definition definition = get(key);
    String file = engine.documents.find(definition.resourceKey()).orElseThrow();
    return ModelReader.readDeployed(Base64.getDecoder().decode(file)).stream()
        .filter(model -> model.id().equals(definition.processId()))
        .findFirst()
        .map(model -> build(definition, model))
        .orElseThrow();
  }

  private ProcessDefinitionEntity build(Definition definition, ProcessModel model) {
    ProcessDefinitionEntity graph = Graphs.build(engine, definition, model);
    graphs.put(definition.key(), graph);
    return graph;
  }

  private Optional<Definition> newest(
      String tenant, String processId, Predicate<Definition> wanted) {
    return of(tenant)
        .filter(definition -> definition.processId().equals(processId) && wanted.test(definition))
        .reduce((older, newer) -> newer);
  }

  /** The processes of this very file, if all are still the latest versions, and otherwise none. */
  private List<Definition> unchanged(String tenant, Resource resource) {
    Collection<Definition> latest = allLatest(tenant);
    return latest.stream()
        .filter(it -> it.resourceName().equals(resource.name))
        .filter(it -> it.checksum().equals(resource.checksum))
        .findFirst()
        .map(match -> table.all().filter(it -> it.resourceKey() == match.resourceKey()).toList())
        .filter(latest::containsAll)
        .orElse(List.of());
  }

  private static Map<Resource, List<ProcessModel>> readAll(List<Resource> resources) {
    Map<Resource, List<ProcessModel>> models = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    for (Resource resource : resources) {
      try {
        if (!resource.name.endsWith(".bpmn") && !resource.name.endsWith(".xml")) {
          throw new InvalidModelException("the embedded engine deploys only .bpmn files");
        }
        models.put(resource, ModelReader.read(resource.content));
      } catch (InvalidModelException e) {
        problems.add("'" + resource.name + "': " + e.getMessage());
      }
    }
    if (problems.isEmpty()) {
      problems = conflicts(models.values().stream().flatMap(List::stream).toList());
    }
    if (!problems.isEmpty()) {
      throw Refusals.invalidArgument("Nothing was deployed. " + String.join("\n", problems));
    }
    return models;
  }

  private static List<String> conflicts(List<ProcessModel> models) {
    List<String> problems = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (ProcessModel model : models) {
      if (!ids.add(model.id())) {
        problems.add("Element '%s': two files define this process".formatted(model.id()));
      }
    }
    for (Node node : models.stream().flatMap(ProcessModel::allNodes).toList()) {
      if (node.action() instanceof Action.Call call
          && call.bindToDeployment()
          && !call.processId().isFeel()
          && !ids.contains(call.processId().source())) {
        problems.add(
            "Element '%s': it is bound to this deployment, which has no process '%s'"
                .formatted(node.id(), call.processId().source()));
      }
    }
    return problems;
  }

  private Definition add(
      String tenant, ProcessModel model, long deploymentKey, long resourceKey, Resource file) {
    Optional<Definition> previous = latest(tenant, model.id());
    previous.ifPresent(replaced -> engine.timers.cancel(replaced.key()));
    long key = engine.nextKey();
    Map<String, String> messageStarts = new LinkedHashMap<>();
    for (Node node : model.nodes()) {
      if (node.action() instanceof Action.Start start) {
        if (start.trigger() instanceof Trigger.Message message) {
          messageStarts.put(message.name().source(), node.id());
        } else if (start.trigger() instanceof Trigger.Timer timer) {
          engine.timers.setForStart(key, node.id(), timer);
        }
      }
    }
    Definition definition =
        new Definition(
            key,
            tenant,
            model.id(),
            previous.map(Definition::version).orElse(0) + 1,
            deploymentKey,
            resourceKey,
            file.name,
            file.checksum,
            messageStarts);
    table.put(definition);
    build(definition, model);
    return definition;
  }
}
