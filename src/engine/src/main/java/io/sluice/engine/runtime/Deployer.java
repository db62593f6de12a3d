package io.sluice.engine.runtime;

import io.sluice.engine.feel.Expression;
import io.sluice.engine.model.Action;
import io.sluice.engine.model.Form;
import io.sluice.engine.model.InvalidModelException;
import io.sluice.engine.model.ModelReader;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.ProcessModel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Serves one request to deploy files: all of them, or none. */
public final class Deployer {
  /** The answer. */
  public record Result(long key, List<Definition> definitions, List<Forms.Version> forms) {}

  private final Engine engine;
  private final String tenant;
  private final List<Resource> files;
  private final Map<Resource, List<ProcessModel>> models = new LinkedHashMap<>();
  private final Map<Resource, Form> forms = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();

  public Deployer(Engine engine, String tenant, List<Resource> files) {
    this.engine = engine;
    this.tenant = tenant;
    this.files = files;
  }

  /** If any file differs from its latest version, everything in the request gets a new one. */
  public Result run() {
    if (files.isEmpty()) {
      throw Refusals.invalidArgument("A deployment needs at least one resource");
    }
    long key = engine.nextKey();
    return unchanged(key).orElseGet(() -> add(key));
  }

  private Optional<Result> unchanged(long key) {
    Result result = new Result(key, new ArrayList<>(), new ArrayList<>());
    for (Resource file : files) {
      boolean known =
          file.isForm()
              ? result.forms().addAll(engine.forms().unchanged(tenant, file).stream().toList())
              : result.definitions().addAll(engine.definitions().unchanged(tenant, file));
      if (!known) {
        return Optional.empty();
      }
    }
    return Optional.of(result);
  }

  private Result add(long key) {
    files.forEach(this::read);
    if (problems.isEmpty()) {
      checkTogether();
    }
    if (!problems.isEmpty()) {
      throw Refusals.invalidArgument("Nothing was deployed. " + String.join("\n", problems));
    }
    Result result = new Result(key, new ArrayList<>(), new ArrayList<>());
    forms.forEach((file, form) -> result.forms().add(engine.forms().add(tenant, key, file, form)));
    models.forEach(
        (file, processes) ->
            result.definitions().addAll(engine.definitions().add(tenant, key, file, processes)));
    return result;
  }

  private void read(Resource file) {
    try {
      if (file.isForm()) {
        forms.put(file, Form.read(file.content));
      } else if (file.name.endsWith(".bpmn") || file.name.endsWith(".xml")) {
        models.put(file, ModelReader.read(file.content));
      } else {
        throw new InvalidModelException("the embedded engine deploys only .bpmn and .form files");
      }
    } catch (InvalidModelException e) {
      problems.add("'" + file.name + "': " + e.getMessage());
    }
  }

  private void checkTogether() {
    List<ProcessModel> processes = models.values().stream().flatMap(List::stream).toList();
    Set<String> processIds = distinct("process", processes.stream().map(ProcessModel::id).toList());
    Set<String> formIds = distinct("form", forms.values().stream().map(Form::id).toList());
    for (Node node : processes.stream().flatMap(ProcessModel::allNodes).toList()) {
      if (node.action() instanceof Action.Call call && call.bindToDeployment()) {
        checkBound(node, "process", call.processId(), processIds);
      } else if (node.action() instanceof Action.UserTask task && task.bindToDeployment()) {
        checkBound(node, "form", task.formId(), formIds);
      }
    }
  }

  private Set<String> distinct(String kind, List<String> ids) {
    Set<String> seen = new HashSet<>();
    for (String id : ids) {
      if (!seen.add(id)) {
        problems.add("Element '%s': two files define this %s".formatted(id, kind));
      }
    }
    return seen;
  }

  private void checkBound(Node node, String kind, Expression id, Set<String> present) {
    if (!id.isFeel() && !present.contains(id.source())) {
      problems.add(
          "Element '%s': it is bound to this deployment, which has no %s '%s'"
              .formatted(node.id(), kind, id.source()));
    }
  }
}
