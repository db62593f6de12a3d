package io.sluice.engine.runtime;

import io.sluice.engine.feel.Json;
import io.sluice.engine.state.Documents;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;

/** Zeebe's variable scopes: one JSON document for each element instance that has variables. */
public final class Variables {
  /** A variable, and the element instance or process instance that holds it. */
  public record Scoped(long scopeKey, String name, String json) {}

  private final Documents documents;

  Variables(Documents documents) {
    this.documents = documents;
  }

  /** The variables with these names, or all of them if no name is given. */
  public static Map<String, Object> only(Collection<String> names, Map<String, Object> variables) {
    Map<String, Object> chosen = new LinkedHashMap<>(variables);
    if (!names.isEmpty()) {
      chosen.keySet().retainAll(names);
    }
    return chosen;
  }

  /** The SetVariables command. */
  public void set(long scopeKey, Map<String, Object> values, boolean local) {
    ExecutionEntity scope =
        Operaton.find(scopeKey)
            .orElseThrow(
                () -> Refusals.notFound("No active element instance has the key " + scopeKey));
    if (local) {
      setLocal(scope, values);
    } else {
      propagate(scope, values);
    }
  }

  Map<String, Object> local(ExecutionEntity scope) {
    return documents.find(Operaton.key(scope)).map(Json::document).orElseGet(LinkedHashMap::new);
  }

  Map<String, Object> visible(ExecutionEntity scope) {
    ExecutionEntity outer = outer(scope);
    Map<String, Object> visible = outer == null ? new LinkedHashMap<>() : visible(outer);
    visible.putAll(local(scope));
    return visible;
  }

  /** The same as {@link #visible}, with the scope of each. */
  List<Scoped> scoped(ExecutionEntity innermost) {
    Map<String, Scoped> nearest = new LinkedHashMap<>();
    for (ExecutionEntity scope = innermost; scope != null; scope = outer(scope)) {
      long key = Operaton.key(scope);
      local(scope)
          .forEach(
              (name, value) -> nearest.putIfAbsent(name, new Scoped(key, name, Json.write(value))));
    }
    return List.copyOf(nearest.values());
  }

  void setLocal(ExecutionEntity scope, Map<String, Object> values) {
    if (!values.isEmpty()) {
      Map<String, Object> local = local(scope);
      local.putAll(values);
      documents.put(Operaton.key(scope), Json.write(local));
    }
  }

  /** Each value goes to the nearest scope that holds its name, or else to the process instance. */
  void propagate(ExecutionEntity scope, Map<String, Object> values) {
    ExecutionEntity outer = outer(scope);
    if (outer == null || values.isEmpty()) {
      setLocal(scope, values);
      return;
    }
    Map<String, Object> here = new LinkedHashMap<>(values);
    here.keySet().retainAll(local(scope).keySet());
    setLocal(scope, here);
    Map<String, Object> rest = new LinkedHashMap<>(values);
    rest.keySet().removeAll(here.keySet());
    propagate(outer, rest);
  }

  /** The sub-process or process instance around an element instance. */
  static ExecutionEntity flowScope(ExecutionEntity element) {
    return (ExecutionEntity) element.getParentScopeExecution(false);
  }

  private static @Nullable ExecutionEntity outer(ExecutionEntity scope) {
    return scope.isProcessInstanceExecution() ? null : flowScope(scope);
  }
}
