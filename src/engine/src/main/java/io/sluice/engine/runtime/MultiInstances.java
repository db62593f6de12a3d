package io.sluice.engine.runtime;

import io.sluice.engine.feel.EvaluationException;
import io.sluice.engine.feel.Expression;
import io.sluice.engine.model.Action;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.pvm.delegate.ActivityExecution;

/**
 * Parallel multi-instance activities as Zeebe has them: a body, which has the boundary events and
 * the output collection, around one instance of the activity for each element.
 */
final class MultiInstances {
  private static final String COUNTER = "loopCounter";
  private static final Pattern PATH =
      Pattern.compile("=\\s*([\\p{L}_][\\p{L}\\p{N}_]*+)[\\p{L}\\p{N}_.]*+\\s*");

  private final Variables variables;

  // By body. All of its instances start in the transaction that enters it.
  private final Map<Long, List<?>> collections = new HashMap<>();
  private final Map<Long, ListIterator<?>> unstarted = new HashMap<>();

  MultiInstances(Variables variables) {
    this.variables = variables;
  }

  /** Enters a body, and says whether it has any instance. */
  boolean open(ExecutionEntity body, Action.Each each) {
    List<?> elements = each.inputCollection().list(variables.visible(body));
    if (!each.outputCollection().isEmpty()) {
      variables.setLocal(
          body, Map.of(each.outputCollection(), Collections.nCopies(elements.size(), null)));
    }
    collections.put(Operaton.key(body), elements);
    unstarted.put(Operaton.key(body), elements.listIterator());
    return !elements.isEmpty();
  }

  /** Makes a token for each element out of the one that has entered a body. */
  void fork(ActivityExecution token) {
    int instances = Objects.requireNonNull(collections.get(Long.valueOf(token.getId()))).size();
    token.leaveActivityViaTransitions(
        Collections.nCopies(instances, token.getActivity().getOutgoingTransitions().get(0)),
        List.of(token));
  }

  /** Gives a new instance the next element. */
  void begin(ExecutionEntity instance, Action.Each each) {
    ListIterator<?> elements =
        Objects.requireNonNull(unstarted.get(Operaton.key(Variables.flowScope(instance))));
    Map<String, Object> own = new LinkedHashMap<>();
    // The variable that gives the output is local, so that the instances' results stay apart.
    Matcher output = PATH.matcher(each.outputElement().source());
    if (output.matches()) {
      own.put(output.group(1), null);
    }
    Object element = elements.next();
    if (!each.inputElement().isEmpty()) {
      own.put(each.inputElement(), element);
    }
    own.put(COUNTER, elements.nextIndex());
    variables.setLocal(instance, own);
  }

  /** Puts the output of an instance that ends in its place. */
  void collect(ExecutionEntity instance, Action.Each each) {
    if (each.outputCollection().isEmpty()) {
      return;
    }
    ExecutionEntity body = Variables.flowScope(instance);
    Map<String, Object> visible = variables.visible(instance);
    List<Object> outputs =
        new ArrayList<>(new Expression("=" + each.outputCollection()).list(variables.local(body)));
    int place = new Expression("=" + COUNTER).count(visible) - 1;
    if (place < 0 || place >= outputs.size()) {
      throw new EvaluationException(
          "'%s' has no place for the output of instance %d"
              .formatted(each.outputCollection(), place + 1));
    }
    outputs.set(place, each.outputElement().value(visible));
    variables.setLocal(body, Map.of(each.outputCollection(), outputs));
  }

  /** Hands the output collection on, once the last instance has ended. */
  void close(ExecutionEntity body, Action.Each each) {
    variables.propagate(
        Variables.flowScope(body),
        Variables.only(List.of(each.outputCollection()), variables.local(body)));
  }

  void transactionEnded() {
    collections.clear();
    unstarted.clear();
  }
}
