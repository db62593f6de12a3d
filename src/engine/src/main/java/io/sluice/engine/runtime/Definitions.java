package io.sluice.engine.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.sluice.engine.model.Action;
import io.sluice.engine.model.ModelReader;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.ProcessModel;
import io.sluice.engine.model.Trigger;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.Table;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;

/** The deployed processes, with Zeebe's rules for versions and duplicates. */
public final class Definitions {
  private final Engine engine;
  private final Table<Definition> table;
  private final Cache<Long, ProcessDefinitionEntity> graphs =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(256).build();

  Definitions(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("definition", Definition.class);
  }

  /** Adds a new version of each process in the file. */
  List<Definition> add(
      String tenant, long deploymentKey, Resource file, List<ProcessModel> models) {
    long resourceKey = engine.nextKey();
    engine.documents.put(resourceKey, Base64.getEncoder().encodeToString(file.content));
    List<Definition> added = new ArrayList<>();
    models.forEach(model -> added.add(addVersion(tenant, model, deploymentKey, resourceKey, file)));
    return added;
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
  List<Definition> unchanged(String tenant, Resource resource) {
    Collection<Definition> latest = allLatest(tenant);
    return latest.stream()
        .filter(it -> it.resourceName().equals(resource.name))
        .filter(it -> it.checksum().equals(resource.checksum))
        .findFirst()
        .map(match -> table.all().filter(it -> it.resourceKey() == match.resourceKey()).toList())
        .filter(latest::containsAll)
        .orElse(List.of());
  }

  private Definition addVersion(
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
