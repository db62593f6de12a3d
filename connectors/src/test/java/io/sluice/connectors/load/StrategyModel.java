package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.load.Phase;
import io.sluice.core.load.PhaseResult;
import io.sluice.core.mapping.Strategy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.camunda.feel.api.EvaluationResult;
import org.camunda.feel.api.FeelEngineApi;
import org.camunda.feel.api.FeelEngineBuilder;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Finds the next job of a load in the strategy's BPMN file, so that tests need no engine. */
final class StrategyModel {
  private static final Path MODELS = Path.of("..", "bpmn");
  private static final FeelEngineApi FEEL = FeelEngineBuilder.forJava().build();
  private static final Map<List<Object>, Boolean> DECISIONS = new ConcurrentHashMap<>();

  private final Element process;
  private Element task;
  private int part;

  /** Stands at the first job. */
  StrategyModel(Strategy strategy) {
    Path file = MODELS.resolve(strategy.keyword().replace('_', '-') + ".bpmn");
    try {
      Element definitions =
          DocumentBuilderFactory.newDefaultNSInstance()
              .newDocumentBuilder()
              .parse(file.toFile())
              .getDocumentElement();
      process = only(definitions, "process", any -> true);
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new IllegalStateException("Cannot read " + file, e);
    }
    task = enter(process, Map.of());
  }

  Phase phase() {
    String type = only(task, "taskDefinition", any -> true).getAttribute("type");
    return Phase.valueOf(type.substring("sluice:".length()).toUpperCase(Locale.ROOT));
  }

  /** The part that the job stages, or 0. The last comes first, as it may on an engine. */
  int part() {
    return part;
  }

  /** Answers the job as a worker does. */
  void complete(PhaseResult result) {
    boolean isPart = part > 0;
    part = isPart ? part - 1 : result.parts();
    if (isPart && part > 0) {
      return;
    }
    task =
        !isPart && result.outcome() == PhaseResult.Outcome.STAGING_LOST
            ? raise(task, "SLUICE_STAGING_LOST")
            : leave(
                task,
                Map.of(
                    "outcome", result.outcome().label(),
                    "policy", result.policy(),
                    "autoTrace", result.autoTrace(),
                    "badRows", result.badRows(),
                    "withinLimits", result.withinLimits()));
  }

  void fail() {
    task = raise(task, "SLUICE_STEP_FAILED");
  }

  private Element enter(Element node, Map<String, Object> variables) {
    return switch (node.getLocalName()) {
      case "serviceTask" -> node;
      case "process", "subProcess" ->
          leave(only(node, "startEvent", start -> start.getParentNode().equals(node)), variables);
      case "exclusiveGateway" -> leave(node, variables);
      case "endEvent" ->
          errorOf(node).isEmpty() ? leave(scopeOf(node), variables) : raise(node, errorOf(node));
      default -> throw new IllegalStateException("Cannot follow a " + node.getLocalName());
    };
  }

  private Element leave(Element node, Map<String, Object> variables) {
    String otherwise = node.getAttribute("default");
    Element flow =
        all(process, "sequenceFlow")
            .filter(way -> way.getAttribute("sourceRef").equals(idOf(node)))
            .filter(way -> !idOf(way).equals(otherwise) && isOpen(way, variables))
            .findFirst()
            .orElseGet(() -> byId(otherwise));
    return enter(byId(flow.getAttribute("targetRef")), variables);
  }

  private Element raise(Element node, String error) {
    String scope = idOf(scopeOf(node));
    return leave(
        only(
            process,
            "boundaryEvent",
            event ->
                event.getAttribute("attachedToRef").equals(scope) && errorOf(event).equals(error)),
        Map.of());
  }

  private static boolean isOpen(Element flow, Map<String, Object> variables) {
    return all(flow, "conditionExpression")
        .map(condition -> condition.getTextContent().substring("=".length()))
        .allMatch(
            feel ->
                DECISIONS.computeIfAbsent(List.of(feel, variables), key -> holds(feel, variables)));
  }

  private static boolean holds(String feel, Map<String, Object> variables) {
    EvaluationResult evaluation = FEEL.evaluateExpression(feel, variables);
    assertThat(evaluation.result()).as("%s with %s", feel, variables).isInstanceOf(Boolean.class);
    return (Boolean) evaluation.result();
  }

  private Element byId(String id) {
    return only(process, "*", element -> idOf(element).equals(id));
  }

  private static String errorOf(Element event) {
    return all(event, "errorEventDefinition")
        .map(definition -> definition.getAttribute("errorRef"))
        .findAny()
        .orElse("");
  }

  private static Element scopeOf(Element node) {
    return (Element) node.getParentNode();
  }

  private static String idOf(Element element) {
    return element.getAttribute("id");
  }

  private static Element only(Element parent, String name, Predicate<Element> wanted) {
    List<Element> found = all(parent, name).filter(wanted).toList();
    assertThat(found).as("the %s in %s", name, idOf(parent)).hasSize(1);
    return found.get(0);
  }

  private static Stream<Element> all(Element parent, String name) {
    NodeList nodes = parent.getElementsByTagNameNS("*", name);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i));
  }
}
