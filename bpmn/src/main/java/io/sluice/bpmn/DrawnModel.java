package io.sluice.bpmn;

import static io.sluice.bpmn.ModelXml.ZEEBE;

import io.sluice.core.SluiceException;
import io.sluice.spi.yaml.Origin;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/** One of a project's own {@code bpmn/*.bpmn} files. The file itself is only ever read. */
final class DrawnModel {
  private static final Pattern FEEL_TEXT = Pattern.compile("^=\\s*\"([^\"]*)\"$");

  /** Camunda takes no larger request. */
  private static final long MAX_BYTES = 4L << 20;

  private final String name;
  private final String text;
  private final ModelXml xml;
  private boolean renamed;

  private DrawnModel(String name, String text, ModelXml xml) {
    this.name = name;
    this.text = text;
    this.xml = xml;
  }

  /** In name order. */
  static List<DrawnModel> allIn(Path project) {
    Path folder = project.resolve("bpmn");
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(DrawnModel::isModel).sorted().map(DrawnModel::read).toList();
    } catch (IOException e) {
      throw SluiceException.invalid("The folder bpmn cannot be read: " + e);
    }
  }

  /** An empty file is none: {@code sluice bpmn M > bpmn/M.bpmn} makes it before Sluice starts. */
  private static boolean isModel(Path file) {
    String name = file.getFileName().toString();
    return name.endsWith(".bpmn")
        && !name.startsWith(".")
        && Files.isRegularFile(file)
        && file.toFile().length() > 0;
  }

  private static DrawnModel read(Path file) {
    String name = "bpmn/" + file.getFileName();
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw SluiceException.invalid(
            name + " is larger than the 4 MB that Camunda takes. Split the model.");
      }
      String text = Files.readString(file);
      return new DrawnModel(name, text, new ModelXml(text));
    } catch (SAXParseException e) {
      throw new Origin(name, e.getLineNumber())
          .invalid(
              "This is not a BPMN model: "
                  + e.getMessage()
                  + " Save it again from Camunda Modeler.");
    } catch (CharacterCodingException e) {
      throw SluiceException.invalid(name + " is not UTF-8. Save it again from Camunda Modeler.");
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw SluiceException.invalid(name + " cannot be read: " + e);
    }
  }

  /** Relative to the project folder. */
  String name() {
    return name;
  }

  List<String> processIds() {
    return xml.processIds();
  }

  /** Whether that process has the task that begins a run, as a copy of a generated model does. */
  boolean beginsRun(String processId) {
    return extensions(processId, "taskDefinition")
        .anyMatch(task -> task.getAttribute("type").equals(JobTypes.BEGIN));
  }

  /** Whether that process says that it follows the generated model with this fingerprint. */
  boolean follows(String processId, String fingerprint) {
    return extensions(processId, "header")
        .anyMatch(
            header ->
                header.getAttribute("key").equals(Headers.MODEL)
                    && header.getAttribute("value").equals(fingerprint));
  }

  /** Whether a task of the file runs the step, or one that only FEEL can name. */
  boolean mayRun(String mapping, String step) {
    return xml.elements(ZEEBE, "ioMapping").stream()
        .anyMatch(
            task ->
                mayBe(input(task, Variables.MAPPING), mapping)
                    && mayBe(input(task, Variables.STEP), step));
  }

  /** Whether all the work of that process is the mapping's own, which the ledger keeps track of. */
  boolean runsOnly(String processId, String mapping) {
    return extensions(processId, "taskDefinition")
            .allMatch(task -> task.getAttribute("type").startsWith("sluice:"))
        && extensions(processId, "calledElement").allMatch(call -> callsStepOf(call, mapping));
  }

  private static boolean callsStepOf(Element call, String mapping) {
    String called = call.getAttribute("processId");
    return called.equals(ProcessIds.STEP)
        ? input((Element) call.getParentNode(), Variables.MAPPING)
            .filter(source -> is(source, mapping))
            .isPresent()
        : called.startsWith("sluice.") && !called.equals(ProcessIds.RUN);
  }

  private static Optional<String> input(Element task, String variable) {
    return ModelXml.within(task, ZEEBE, "input").stream()
        .filter(input -> input.getAttribute("target").equals(variable))
        .map(input -> input.getAttribute("source").strip())
        .findFirst();
  }

  private static boolean mayBe(Optional<String> source, String name) {
    return source
        .filter(
            text -> is(text, name) || (text.startsWith("=") && !FEEL_TEXT.matcher(text).matches()))
        .isPresent();
  }

  private static boolean is(String source, String name) {
    return FEEL_TEXT.matcher(source).replaceFirst("$1").equals(name);
  }

  private Stream<Element> extensions(String processId, String name) {
    return xml.processes()
        .filter(process -> process.getAttribute("id").equals(processId))
        .flatMap(process -> ModelXml.within(process, ZEEBE, name).stream());
  }

  /** Changes a process's id in what is deployed. */
  void rename(String processId, String newId) {
    renamed = true;
    xml.renameProcess(processId, newId);
  }

  Resource resource() {
    return renamed ? xml.as(name) : new Resource(name, text);
  }
}
