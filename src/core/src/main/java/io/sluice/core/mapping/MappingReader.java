package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Suggestions;
import io.sluice.spi.yaml.Value;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the text of a mapping into a {@link Mapping}. */
public final class MappingReader {
  static final int MAX_STEPS = 500;
  private static final int MAX_FLOW_NODES = 500;

  private MappingReader() {}

  /** Checks every rule that needs neither a database nor the project's settings. */
  public static Mapping read(String name, String text, Plugins plugins) {
    return read(name, text, SourceReader.with(plugins));
  }

  /** The same, for a mapping that needs no project's plugins. */
  public static Mapping read(String name, String text) {
    return read(name, text, Plugins.builtIn());
  }

  /** Reads a text that was accepted once, whichever plugins it had then. */
  public static Mapping reread(String name, String text) {
    return read(name, text, SourceReader.TRUSTING);
  }

  private static Mapping read(String name, String text, SourceReader sources) {
    Section mapping =
        Repetition.writtenOut(YamlDocument.parse(fileOf(name), text), text)
            .section(
                "was", "connection", "params", "pre", "flow", "steps", "post", "triggers", "undo");
    Map<String, FlowNode> flow = mapping.or("flow", nodes -> flow(nodes, sources), Map.of());
    FlowGraph graph = new FlowGraph(flow);
    Map<String, Parameter> params =
        mapping.or("params", value -> value.byKey(MappingReader::parameter), Map.of());
    List<Step> listed = steps(mapping.required("steps"), graph, sources);
    StepOrder order = StepOrder.read(listed, mapping.required("steps").items());
    List<Step> steps = order.sorted(listed);
    List<LoadStep> loads =
        steps.stream().filter(LoadStep.class::isInstance).map(LoadStep.class::cast).toList();
    loads.forEach(step -> StepRules.check(step, graph));
    refuseSharedOnce(loads, graph);
    FileDelivery.check(loads, graph, order);
    FileTarget.refuseShared(loads);
    Triggers triggers = mapping.or("triggers", MappingReader::triggers, Triggers.NONE);
    Map<String, Once> once = new OnceReader(mapping, loads, graph, triggers.file()).read();
    loads.forEach(step -> requireDeclared(step, graph, once.get(step.name()), params.keySet()));
    Mapping read =
        new Mapping(
            name,
            text,
            mapping.origin(),
            mapping.optional("connection", Value::text),
            DocumentParameters.addedTo(params, steps, mapping.origin()),
            mapping.optional("pre", MappingReader::pre),
            flow,
            steps,
            mapping.or("post", post -> post.each(MappingReader::post), List.of()),
            triggers,
            once,
            FormerNames.read(name, mapping),
            mapping.optional(
                "undo", value -> value.duration("how long a run can be undone, such as 7d")),
            order);
    Placeholders.check(read);
    return read;
  }

  private static void requireDeclared(
      LoadStep step, FlowGraph graph, @Nullable Once once, Set<String> params) {
    Watermark watermark = step.watermark();
    List<String> per = watermark != null ? watermark.per() : once == null ? null : once.per();
    Stream<List<String>> ofSources =
        Stream.concat(Stream.of(step.source()), graph.sourcesBehind(step.source()))
            .flatMap(
                source ->
                    Stream.ofNullable(source instanceof Source.Provided own ? own.per() : null));
    for (String name :
        Stream.concat(Stream.ofNullable(per), ofSources).flatMap(List::stream).toList()) {
      if (!params.contains(name)) {
        throw step.origin()
            .at(watermark == null ? "source" : "watermark")
            .invalid(
                "Step '%s': 'per' names '%s', which is not declared under 'params'. %s"
                    .formatted(step.name(), name, Suggestions.suggest(name, params)));
      }
    }
  }

  /** If one of two steps failed, the next run could only lose its rows or repeat the other's. */
  private static void refuseSharedOnce(List<LoadStep> steps, FlowGraph graph) {
    Map<String, String> readers = new HashMap<>();
    for (LoadStep step : steps) {
      for (FlowNode node : graph.readOnce(step.source())) {
        String other = readers.putIfAbsent(node.name(), step.name());
        if (other != null) {
          throw node.origin()
              .at("once")
              .invalid(
                  "Node '%s' reads its rows only once, so only one step may depend on it, but '%s' and '%s' both do. Give each its own node."
                      .formatted(node.name(), other, step.name()));
        }
      }
    }
  }

  /** The mapping's path in its project. Refuses a name that could lead anywhere else. */
  static String fileOf(String name) {
    String file = "mappings/" + name + ".yaml";
    NameReader.label(name, "mapping", new Origin(file, 1));
    return file;
  }

  private static Map<String, FlowNode> flow(Value value, SourceReader sources) {
    if (value.entries().size() > MAX_FLOW_NODES) {
      throw value.invalid("has more than " + MAX_FLOW_NODES + " nodes. Split the mapping.");
    }
    return value.byKey(node -> FlowNodeReader.read(node, sources));
  }

  private static List<Step> steps(Value value, FlowGraph graph, SourceReader sources) {
    if (value.items().size() > MAX_STEPS) {
      throw value.invalid("has more than " + MAX_STEPS + " entries. Split the mapping.");
    }
    List<Step> steps = value.oneOrMore(step -> StepReader.read(step, graph, sources));
    Map<String, Step> byName = new HashMap<>();
    for (Step step : steps) {
      Step first = byName.putIfAbsent(step.name().toLowerCase(Locale.ROOT), step);
      if (first != null) {
        throw step.origin()
            .at("name")
            .invalid(
                "The step on line %d is already named '%s'. Give each step its own name."
                    .formatted(first.origin().line(), first.name()));
      }
    }
    return steps;
  }

  private static Parameter parameter(Value value) {
    if (NameReader.identifier(value.key(), "parameter", value.origin())
        .equalsIgnoreCase("run_id")) {
      throw value.invalid("is set by Sluice in every run. Give this parameter another name.");
    }
    if (value.isNull()) {
      return new Parameter("text", null);
    }
    Section parameter = value.section("type", "default");
    if (parameter.written("default").filter(Value::isNull).isPresent()) {
      throw parameter
          .origin()
          .at("default")
          .invalid(
              "The 'default' of '"
                  + value.key()
                  + "' cannot be null. Give a value (in quotes if it is text), or remove 'default' so that the parameter must be given.");
    }
    return new Parameter(
        parameter.or("type", NameReader::sqlType, "text"),
        parameter.optional("default", Value::raw));
  }

  private static Pre pre(Value value) {
    Section pre = value.section("sql", "run_steps");
    return new Pre(
        pre.required("sql").sql(), pre.keyword("run_steps", Pre.RunSteps.ON_SUCCESS), pre.origin());
  }

  private static Post post(Value value) {
    Section post = value.section("sql", "when");
    List<Post.When> when =
        post.or(
            "when",
            statuses -> statuses.oneOrMore(status -> status.keyword(Post.When.class)),
            List.of(Post.When.ON_SUCCESS));
    return new Post(post.required("sql").sql(), EnumSet.copyOf(when), post.origin());
  }

  private static Triggers triggers(Value value) {
    Section triggers = value.section("schedule", "timezone", "message", "file");
    if (!triggers.has("schedule")) {
      triggers.refuse(List.of("timezone"), "triggers without a 'schedule'");
    }
    return new Triggers(
        triggers.optional("schedule", Value::text),
        triggers.optional("timezone", MappingReader::timezone),
        triggers.optional("message", Value::text),
        triggers.optional("file", Value::text));
  }

  static ZoneId timezone(Value value) {
    try {
      return ZoneId.of(value.text());
    } catch (DateTimeException e) {
      throw value.mustBe("a time zone, such as UTC or Europe/Berlin");
    }
  }
}
