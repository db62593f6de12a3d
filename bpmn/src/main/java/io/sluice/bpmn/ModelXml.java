package io.sluice.bpmn;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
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
import org.xml.sax.helpers.DefaultHandler;

/** A model that was read in order to be looked into, or changed on its way to the engine. */
final class ModelXml {
  static final String BPMN = "http://www.omg.org/spec/BPMN/20100524/MODEL";
  static final String ZEEBE = "http://camunda.org/schema/zeebe/1.0";

  private final Document document;

  ModelXml(String text) throws IOException, SAXException, ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    DocumentBuilder parser = factory.newDocumentBuilder();
    // The default handler prints each fault as well as throwing it.
    parser.setErrorHandler(new DefaultHandler());
    document = parser.parse(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
  }

  static List<Element> within(Element parent, String namespace, String name) {
    NodeList nodes = parent.getElementsByTagNameNS(namespace, name);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
  }

  List<Element> elements(String namespace, String name) {
    return within(document.getDocumentElement(), namespace, name);
  }

  Stream<Element> processes() {
    return elements(BPMN, "process").stream();
  }

  List<String> processIds() {
    return processes().map(process -> process.getAttribute("id")).toList();
  }

  void renameProcess(String processId, String newId) {
    for (Element element : elements("*", "*")) {
      for (String attribute : List.of("id", "processRef", "bpmnElement")) {
        if (element.getAttribute(attribute).equals(processId)) {
          element.setAttribute(attribute, newId);
        }
      }
    }
  }

  Resource as(String name) {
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
}
