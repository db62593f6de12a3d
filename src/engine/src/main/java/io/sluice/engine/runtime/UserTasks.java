package io.sluice.engine.runtime;

import io.sluice.engine.feel.EvaluationException;
import io.sluice.engine.feel.Json;
import io.sluice.engine.model.Action;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.SearchIndex;
import io.sluice.engine.state.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;

/** Camunda user tasks. As in Zeebe, anyone may complete one, whoever it is assigned to. */
public final class UserTasks {
  private static final int HIGHEST_PRIORITY = 100;

  /** An open task. Its assignee may be empty. */
  record Task(long key, long execution, String assignee) implements Table.Row {}

  private final Engine engine;
  private final Table<Task> table;

  UserTasks(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("userTask", Task.class);
  }

  public void assign(long key, String assignee, boolean allowOverride) {
    Task task = open(key);
    if (!allowOverride && !task.assignee().isEmpty() && !task.assignee().equals(assignee)) {
      throw Refusals.wrongState("User task " + key + " has already been assigned");
    }
    table.put(new Task(key, task.execution(), assignee));
    engine.index().change(key, Map.of("assignee", assignee));
  }

  public void unassign(long key) {
    assign(key, "", true);
  }

  public void complete(long key, Map<String, Object> variables) {
    ExecutionEntity execution = Operaton.execution(open(key).execution());
    keepVariables(key, execution);
    end(key, "COMPLETED");
    NodeBehavior.of(execution.getActivity()).finish(execution, variables);
  }

  /** What an open task sees. Of one that has ended, what it saw when they were last kept. */
  public List<Variables.Scoped> variables(long key) {
    return table
        .find(key)
        .map(task -> engine.variables().scoped(Operaton.execution(task.execution())))
        .orElseGet(
            () ->
                List.of(
                    Json.read(engine.documents.find(key).orElseThrow(), Variables.Scoped[].class)));
  }

  /** Evaluates all that the task needs, and returns the step that opens it. */
  Runnable prepare(ExecutionEntity execution, Definition process, Action.UserTask task) {
    Map<String, Object> visible = engine.variables().visible(execution);
    String assignee = task.assignee().optionalText(visible);
    int priority = task.priority().count(visible);
    if (priority > HIGHEST_PRIORITY) {
      throw new EvaluationException("its priority must be from 0 to 100, but is " + priority);
    }
    Map<String, Object> entry = engine.instances().placeOf(execution);
    entry.put("assignee", assignee);
    entry.put("candidateGroups", task.candidateGroups().names(visible));
    entry.put("candidateUsers", task.candidateUsers().names(visible));
    form(process, task, visible).ifPresent(form -> entry.put("formKey", form.key()));
    entry.put("name", task.name());
    entry.put("processName", execution.getProcessDefinition().getName());
    entry.put("processDefinitionVersion", process.version());
    entry.put("customHeaders", task.headers());
    entry.put("priority", priority);
    entry.put("state", "CREATED");
    return () -> {
      long key = engine.nextKey();
      table.put(new Task(key, Operaton.key(execution), assignee));
      entry.put("userTaskKey", key);
      entry.put("creationDate", Database.timeOf(key));
      engine.index().add(SearchIndex.Kind.USER_TASK, key, entry);
      keepVariables(key, execution);
    };
  }

  void cancel(long execution) {
    table
        .all()
        .filter(task -> task.execution() == execution)
        .findAny()
        .ifPresent(task -> end(task.key(), "CANCELED"));
  }

  private Optional<Forms.Version> form(
      Definition process, Action.UserTask task, Map<String, Object> visible) {
    if (task.formId().source().isEmpty()) {
      return Optional.empty();
    }
    String id = task.formId().text(visible);
    Optional<Forms.Version> form =
        task.bindToDeployment()
            ? engine.forms().beside(process, id)
            : engine.forms().latest(process.tenant(), id);
    if (form.isEmpty()) {
      throw new Blocked(Incidents.Type.FORM_NOT_FOUND, "the form '" + id + "' is not deployed");
    }
    return form;
  }

  /** The copy goes when the task's entry leaves the search index. */
  private void keepVariables(long key, ExecutionEntity execution) {
    engine.documents.put(key, Json.write(engine.variables().scoped(execution)));
  }

  private void end(long key, String state) {
    table.remove(key);
    engine.index().end(key, Map.of("state", state, "completionDate", System.currentTimeMillis()));
  }

  private Task open(long key) {
    return table
        .find(key)
        .orElseThrow(
            () ->
                Refusals.notFound(
                    "No user task has the key " + key + ". It may have ended already"));
  }
}
