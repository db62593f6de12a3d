package io.sluice.engine.model;

import io.sluice.engine.feel.Expression;
import io.sluice.engine.feel.VariableMappings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one task, event or gateway, and throws at the first thing in it that cannot be run. */
final class NodeReader {
  private static final Pattern TARGET =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+(\\.[\\p{L}_][\\p{L}\\p{N}_]*+){0,99}");

  private static final Pattern NAME = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_]*+)?");
  static final String MULTI_INSTANCE = "multiInstanceLoopCharacteristics";

  private final Xml definitions;
  private final boolean checkFeel;
  private final Function<Xml, List<Node>> scopeReader;

  NodeReader(Xml definitions, boolean checkFeel, Function<Xml, List<Node>> scopeReader) {
    this.definitions = definitions;
    this.checkFeel = checkFeel;
    this.scopeReader = scopeReader;
  }

  /** Checks that the element has an id, and none of Zeebe's extensions but the supported ones. */
  static void checkElement(Xml element, Set<String> supported) {
    if (element.id().isBlank()) {
      throw new InvalidModelException("a " + element.kind() + " in it has no id");
    }
    for (Xml extension : element.extensions()) {
      if (!extension.kind().equals("properties") && !supported.contains(extension.kind())) {
        throw unsupported("zeebe:%s on a %s".formatted(extension.kind(), element.kind()));
      }
    }
  }

  Node read(Xml element, List<Node.Flow> outgoing) {
    Action action = action(element, outgoing);
    checkElement(
        element,
        switch (element.kind()) {
          case "serviceTask" -> Set.of("taskDefinition", "taskHeaders", "ioMapping");
          case "userTask" ->
              Set.of(
                  "userTask",
                  "formDefinition",
                  "assignmentDefinition",
                  "priorityDefinition",
                  "taskHeaders",
                  "ioMapping");
          case "callActivity" -> Set.of("calledElement", "ioMapping");
          case "exclusiveGateway", "parallelGateway" -> Set.of();
          default -> Set.of("ioMapping");
        });
    if (element.flag("isForCompensation", false)) {
      throw unsupported("compensation");
    }
    boolean isEvent = element.kind().endsWith("Event");
    for (Xml child : element.is("subProcess") ? List.<Xml>of() : element.children()) {
      if (!ModelReader.hasNoEffect(child)
          && !child.is(MULTI_INSTANCE)
          && !(isEvent && isEventDefinition(child))) {
        throw unsupported(child.kind());
      }
    }
    VariableMappings inputs = mappings(element, "input");
    if (!inputs.isEmpty() && (element.is("startEvent") || element.is("boundaryEvent"))) {
      throw unsupported("an input mapping on a " + element.kind());
    }
    VariableMappings outputs = mappings(element, "output");
    Optional<Xml> loop = element.child(MULTI_INSTANCE);
    if (loop.isEmpty()) {
      return new Node(element.id(), action, inputs, outputs, List.copyOf(outgoing));
    }
    if (!ModelReader.isActivity(element)) {
      throw new InvalidModelException("only an activity can be multi-instance");
    }
    VariableMappings none = new VariableMappings(List.of());
    return new Node(
        element.id(),
        each(loop.get(), new Node(element.id(), action, inputs, outputs, List.of())),
        none,
        none,
        List.copyOf(outgoing));
  }

  private Action each(Xml loop, Node activity) {
    if (loop.flag("isSequential", false)) {
      throw unsupported("a sequential multi-instance");
    }
    for (Xml child : loop.children()) {
      if (!ModelReader.hasNoEffect(child)) {
        throw unsupported(child.kind());
      }
    }
    Xml settings = requiredExtension(loop, "loopCharacteristics");
    String output = settings.attribute("outputElement");
    if (output.isEmpty() != settings.attribute("outputCollection").isEmpty()) {
      throw new InvalidModelException(
          "it needs both outputCollection and outputElement, or neither");
    }
    return new Action.Each(
        activity,
        feel(required(settings, "inputCollection").source()),
        name(settings, "inputElement"),
        name(settings, "outputCollection"),
        output.isEmpty() ? new Expression("") : feel(output));
  }

  private static String name(Xml element, String attribute) {
    String name = element.attribute(attribute);
    if (!NAME.matcher(name).matches()) {
      throw new InvalidModelException("the %s '%s' is not a name".formatted(attribute, name));
    }
    return name;
  }

  private Action action(Xml element, List<Node.Flow> outgoing) {
    return switch (element.kind()) {
      case "task", "manualTask" -> new Action.Pass();
      case "serviceTask" -> work(element);
      case "userTask" -> userTask(element);
      case "callActivity" -> call(element);
      case "subProcess" -> subProcess(element);
      case "receiveTask" -> new Action.Await(message(element, true));
      case "exclusiveGateway" -> choose(element, outgoing);
      case "parallelGateway" -> new Action.ForkAndJoin();
      case "startEvent" -> new Action.Start(startTrigger(element));
      case "intermediateCatchEvent" -> new Action.Await(catchTrigger(requiredDefinition(element)));
      case "boundaryEvent" -> boundary(element);
      case "endEvent" -> eventDefinition(element).map(this::end).orElseGet(Action.Pass::new);
      default -> throw unsupported(element.kind());
    };
  }

  private Action work(Xml task) {
    Xml definition = requiredExtension(task, "taskDefinition");
    String given = definition.attribute("retries");
    Expression retries = expression(given.isEmpty() ? "3" : given);
    if (!retries.isFeel()) {
      retries.count(Map.of());
    }
    return new Action.Work(required(definition, "type"), retries, headers(task));
  }

  private Action userTask(Xml task) {
    if (task.extension("userTask").isEmpty()) {
      throw unsupported("a userTask without zeebe:userTask, which a job worker would do,");
    }
    Optional<Xml> form = task.extension("formDefinition");
    if (form.filter(it -> !(it.attribute("formKey") + it.attribute("externalReference")).isEmpty())
        .isPresent()) {
      throw unsupported("a form that is not linked by its formId");
    }
    Optional<Xml> assignment = task.extension("assignmentDefinition");
    Function<String, Expression> assigned =
        name -> expression(assignment.map(it -> it.attribute(name)).orElse(""));
    String priority =
        task.extension("priorityDefinition").map(it -> it.attribute("priority")).orElse("");
    return new Action.UserTask(
        task.attribute("name"),
        assigned.apply("assignee"),
        assigned.apply("candidateGroups"),
        assigned.apply("candidateUsers"),
        expression(priority.isEmpty() ? "50" : priority),
        form.map(it -> required(it, "formId")).orElse(new Expression("")),
        form.filter(NodeReader::bindsToDeployment).isPresent(),
        headers(task));
  }

  private static Map<String, String> headers(Xml task) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (Xml header : task.extension("taskHeaders").map(Xml::children).orElse(List.of())) {
      String key = header.attribute("key");
      String value = header.attribute("value");
      // Zeebe drops a header that lacks either.
      if (!key.isEmpty() && !value.isEmpty() && headers.put(key, value) != null) {
        throw new InvalidModelException("it has two headers named '" + key + "'");
      }
    }
    return Collections.unmodifiableMap(headers);
  }

  private static boolean bindsToDeployment(Xml reference) {
    String binding = reference.attribute("bindingType");
    if (!Set.of("", "latest", "deployment").contains(binding)) {
      throw unsupported("the binding " + binding);
    }
    return binding.equals("deployment");
  }

  private Action call(Xml activity) {
    Xml called = requiredExtension(activity, "calledElement");
    return new Action.Call(
        required(called, "processId"),
        bindsToDeployment(called),
        called.flag("propagateAllParentVariables", true),
        called.flag("propagateAllChildVariables", true));
  }

  private Action subProcess(Xml element) {
    if (element.flag("triggeredByEvent", false)) {
      throw unsupported("an event sub-process");
    }
    return new Action.SubProcess(scopeReader.apply(element));
  }

  private static Action choose(Xml gateway, List<Node.Flow> outgoing) {
    String defaultFlow = gateway.attribute("default");
    if (!defaultFlow.isEmpty() && outgoing.stream().noneMatch(f -> f.id().equals(defaultFlow))) {
      throw new InvalidModelException("its default flow '" + defaultFlow + "' does not leave it");
    }
    for (Node.Flow flow : outgoing) {
      if (outgoing.size() > 1 && flow.condition() == null && !flow.id().equals(defaultFlow)) {
        throw new InvalidModelException(
            "its flow '" + flow.id() + "' must have a condition or be the default flow");
      }
    }
    return new Action.Choose(defaultFlow);
  }

  private Action boundary(Xml event) {
    Xml definition = requiredDefinition(event);
    boolean interrupting = event.flag("cancelActivity", true);
    String host = event.attribute("attachedToRef");
    if (!definition.is("errorEventDefinition")) {
      return new Action.Boundary(host, catchTrigger(definition), interrupting);
    }
    String code =
        definition.attribute("errorRef").isEmpty()
            ? ""
            : referenced(definition, "error").attribute("errorCode");
    if (!interrupting || new Expression(code).isFeel()) {
      throw new InvalidModelException("an error boundary must interrupt, and its code be static");
    }
    return new Action.Boundary(host, new Trigger.BpmnError(code), true);
  }

  private Action end(Xml definition) {
    return switch (definition.kind()) {
      case "terminateEventDefinition" -> new Action.Terminate();
      case "errorEventDefinition" ->
          new Action.ThrowError(required(referenced(definition, "error"), "errorCode"));
      default -> throw unsupported(definition.kind() + " on an end event");
    };
  }

  /** There are no variables before an instance, so a start trigger is worked out right away. */
  private @Nullable Trigger startTrigger(Xml event) {
    Xml definition = eventDefinition(event).orElse(null);
    if (definition == null) {
      return null;
    }
    if (definition.is("messageEventDefinition")) {
      String name = message(definition, false).name().text(Map.of());
      return new Trigger.Message(new Expression(name), new Expression(""));
    }
    Trigger.Timer timer = timer(definition, "timeDate", "timeCycle");
    if (checkFeel) {
      timer.schedule(Map.of());
    }
    return timer;
  }

  private Trigger catchTrigger(Xml definition) {
    if (definition.is("messageEventDefinition")) {
      return message(definition, true);
    }
    Trigger.Timer timer = timer(definition, "timeDate", "timeDuration");
    if (!timer.value().isFeel()) {
      timer.schedule(Map.of());
    }
    return timer;
  }

  private Trigger.Timer timer(Xml definition, String... forms) {
    if (!definition.is("timerEventDefinition")) {
      throw unsupported(definition.kind() + " on this kind of event");
    }
    List<Xml> times =
        definition.children().stream().filter(child -> child.kind().startsWith("time")).toList();
    if (times.size() != 1 || !List.of(forms).contains(times.get(0).kind())) {
      throw new InvalidModelException("its timer needs one " + String.join(" or ", forms));
    }
    return new Trigger.Timer(times.get(0).kind(), expression(times.get(0).text()));
  }

  private Trigger.Message message(Xml referrer, boolean correlated) {
    Xml message = referenced(referrer, "message");
    return new Trigger.Message(
        required(message, "name"),
        correlated
            ? feel(requiredExtension(message, "subscription").attribute("correlationKey"))
            : new Expression(""));
  }

  private VariableMappings mappings(Xml element, String direction) {
    List<VariableMappings.Mapping> mappings = new ArrayList<>();
    for (Xml mapping :
        element.extension("ioMapping").map(io -> io.children(direction)).orElse(List.of())) {
      String target = mapping.attribute("target");
      if (!TARGET.matcher(target).matches()) {
        throw new InvalidModelException(
            "the %s target '%s' is not a name, or names joined by dots"
                .formatted(direction, target));
      }
      String source = mapping.attribute("source");
      mappings.add(
          new VariableMappings.Mapping(
              direction.equals("output")
                  ? feel(source)
                  : expression(source.isEmpty() ? "=null" : source),
              List.of(target.split("\\.", -1))));
    }
    return new VariableMappings(mappings);
  }

  /** An attribute that cannot be plain text. */
  Expression feel(String source) {
    Expression expression = expression(source);
    if (!expression.isFeel()) {
      throw new InvalidModelException("'" + source + "' must be FEEL, which begins with =");
    }
    return expression;
  }

  private Expression expression(String source) {
    Expression expression = new Expression(source);
    if (checkFeel) {
      expression.checkSyntax();
    }
    return expression;
  }

  private Expression required(Xml element, String attribute) {
    if (element.attribute(attribute).isBlank()) {
      throw new InvalidModelException("its %s has no %s".formatted(element.kind(), attribute));
    }
    return expression(element.attribute(attribute));
  }

  private Xml referenced(Xml referrer, String kind) {
    String id = referrer.attribute(kind + "Ref");
    return definitions.children(kind).stream()
        .filter(candidate -> !id.isEmpty() && candidate.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new InvalidModelException("it names no " + kind + " of this file"));
  }

  private static Xml requiredExtension(Xml element, String kind) {
    return element
        .extension(kind)
        .orElseThrow(
            () -> new InvalidModelException("the " + element.kind() + " has no zeebe:" + kind));
  }

  private static Xml requiredDefinition(Xml event) {
    return eventDefinition(event)
        .orElseThrow(() -> new InvalidModelException("it does not say what it waits for"));
  }

  private static Optional<Xml> eventDefinition(Xml event) {
    List<Xml> found = event.children().stream().filter(NodeReader::isEventDefinition).toList();
    if (found.size() > 1) {
      throw unsupported("an event with several definitions");
    }
    return found.stream().findFirst();
  }

  private static boolean isEventDefinition(Xml element) {
    return element.kind().endsWith("EventDefinition");
  }

  private static InvalidModelException unsupported(String what) {
    return new InvalidModelException(what + " is not supported by the embedded engine");
  }
}
