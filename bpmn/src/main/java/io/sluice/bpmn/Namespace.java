package io.sluice.bpmn;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.ProjectFolder;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/**
 * Keeps a project's processes, job types, messages and forms apart from those of others on a
 * cluster. Models are written with plain names; under {@code project: dev} each gets {@code dev.}
 * before it as it is deployed. A project without a name deploys them as they are.
 */
public record Namespace(ProjectFolder folder) {
  private static final String OWN_PROCESS = "sluice.";
  private static final String OWN_JOB = "sluice:";

  /** The name by which the engine knows this process, job type or message. */
  public String scoped(String name) {
    return prefix() + name;
  }

  /** The resource as it is deployed. */
  public Resource scope(Resource resource) {
    if (project() == null) {
      return resource;
    }
    if (resource.name().endsWith(".form")) {
      return Forms.withId(resource, scoped(Forms.idOf(resource)));
    }
    ModelXml xml = parse(resource);
    // Longest first, so that no process is renamed twice where one id is another's with the prefix.
    xml.processIds().stream()
        .sorted((first, second) -> second.length() - first.length())
        .forEach(id -> xml.renameProcess(requireUnambiguous(id), scoped(id)));
    for (Element message : xml.elements(ModelXml.BPMN, "message")) {
      prefix(message, "name", name -> !name.isEmpty(), "true");
    }
    for (Element task : xml.elements(ModelXml.ZEEBE, "taskDefinition")) {
      prefix(task, "type", type -> type.startsWith(OWN_JOB), startsWith(OWN_JOB));
    }
    for (Element form : xml.elements(ModelXml.ZEEBE, "formDefinition")) {
      prefix(form, "formId", id -> Forms.isOwn(folder.path(), id), "false");
    }
    if (resource.name().startsWith("bpmn/")) {
      scopeDrawnCalls(xml);
    } else {
      xml.elements(ModelXml.ZEEBE, "calledElement")
          .forEach(call -> prefix(call, "processId", id -> true, "true"));
    }
    return xml.as(resource.name());
  }

  /** A drawn model may also call processes that are not the project's. Those keep their ids. */
  private void scopeDrawnCalls(ModelXml xml) {
    Set<String> own = new TreeSet<>();
    for (String mapping : folder.mappingNames()) {
      own.add(ProcessIds.of(mapping));
      own.add(ProcessIds.replayOf(mapping));
    }
    DrawnModel.allIn(folder.path()).forEach(model -> own.addAll(model.processIds()));
    String isOwn =
        own.stream()
            .map(Feel::string)
            .collect(
                Collectors.joining(
                    ", ", startsWith(OWN_PROCESS) + " or list contains([", "], plain)"));
    for (Element call : xml.elements(ModelXml.ZEEBE, "calledElement")) {
      prefix(call, "processId", id -> id.startsWith(OWN_PROCESS) || own.contains(id), isOwn);
    }
  }

  /**
   * @param applies to a name that is given as text
   * @param appliesInFeel the same about {@code plain}, for a name that is given as an expression
   */
  private void prefix(
      Element element, String attribute, Predicate<String> applies, String appliesInFeel) {
    String value = element.getAttribute(attribute);
    if (value.startsWith("=")) {
      // The line break ends a comment that the expression may end with.
      element.setAttribute(
          attribute,
          "={plain: (%s\n), scoped: if %s then %s + plain else plain}.scoped"
              .formatted(value.substring(1), appliesInFeel, Feel.string(prefix())));
    } else if (applies.test(value)) {
      element.setAttribute(attribute, scoped(value));
    }
  }

  private static String startsWith(String start) {
    return "starts with(plain, %s)".formatted(Feel.string(start));
  }

  private String requireUnambiguous(String processId) {
    if (Set.of("replay", "drawn-steps").contains(processId)) {
      throw SluiceException.invalid(
          "The process '%s' could be taken for that of a mapping '%s' in another project. Rename '%s'."
              .formatted(scoped(processId), project(), processId));
    }
    return processId;
  }

  private static ModelXml parse(Resource model) {
    try {
      return new ModelXml(model.text());
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new IllegalStateException(model.name() + " was read or written before", e);
    }
  }

  private String prefix() {
    return project() == null ? "" : project() + ".";
  }

  private @Nullable String project() {
    return folder.settings().project();
  }
}
