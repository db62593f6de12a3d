package io.sluice.bpmn;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** One of a project's own {@code bpmn/*.bpmn} files. The file itself is only ever read. */
final class DrawnModel {
  private static final String BPMN = "http://www.omg.org/spec/BPMN/20100524/MODEL";
  private static final String ZEEBE = "http://camunda.org/schema/zeebe/1.0";

  private static final Pattern FEEL_TEXT = Pattern.compile("^=\\s*\"([^\"]*)\"$");

  /** Camunda takes no larger request. */
  private static final long MAX_BYTES = 4L << 20;

  private final String name;
  private final String text;
  private final Document document;
  private boolean renamed;

  private DrawnModel(String name, String text, Document document) {
    this.name = name;
    this.text = text;
    this.document = document;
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
      return new DrawnModel(
          name,
          text,
          parser().parse(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))));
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

  private static DocumentBuilder parser() throws ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    DocumentBuilder parser = factory.newDocumentBuilder();
    // The default handler prints each fault as well as throwing it.
    parser.setErrorHandler(new DefaultHandler());
    return parser;
  }

  /** Relative to the project folder. */
  String name() {
    return name;
  }

  List<String> processIds() {
    return processes().map(process -> process.getAttribute("id")).toList();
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
    return elements(document.getElementsByTagNameNS(ZEEBE, "ioMapping"))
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
    return elements(task.getElementsByTagNameNS(ZEEBE, "input"))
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
    return processes()
        .filter(process -> process.getAttribute("id").equals(processId))
        .flatMap(process -> elements(process.getElementsByTagNameNS(ZEEBE, name)));
  }

  /** Changes a process's id in what is deployed. */
  void rename(String processId, String newId) {
    renamed = true;
    for (Element element : elements(document.getElementsByTagName("*")).toList()) {
      for (String attribute : List.of("id", "processRef", "bpmnElement")) {
        if (element.getAttribute(attribute).equals(processId)) {
          element.setAttribute(attribute, newId);
        }
      }
    }
  }

  Resource resource() {
    if (!renamed) {
      return new Resource(name, text);
    }
    try {
      StringWriter xml = new StringWriter();
      TransformerFactory.newDefaultInstance()
          .newTransformer()
          .transform(new DOMSource(document), new StreamResult(xml));
      return new Resource(name, xml.toString());
    } catch (TransformerException e) {
      throw new IllegalStateException("Cannot write " + name + " again", e);
    }
  }

  private Stream<Element> processes() {
    return elements(document.getElementsByTagNameNS(BPMN, "process"));
  }

  private static Stream<Element> elements(NodeList nodes) {
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i));
  }
}
