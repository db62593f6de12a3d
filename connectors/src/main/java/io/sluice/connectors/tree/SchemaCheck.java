package io.sluice.connectors.tree;

import io.sluice.core.SluiceException;
import java.nio.file.Path;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import javax.xml.validation.ValidatorHandler;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.DefaultHandler;

/** Holds a document against an XSD while it is read, so that a breach is known with its row. */
final class SchemaCheck extends DefaultHandler {
  /** With it, the validator keeps every message until the document ends. */
  private static final String KEEPS_FINDINGS =
      "http://apache.org/xml/features/validation/schema/augment-psvi";

  private final XMLStreamReader xml;
  private final ValidatorHandler validator;
  private final AttributesImpl attributes = new AttributesImpl();
  private @Nullable String breach;

  SchemaCheck(Schema schema, XMLStreamReader xml) {
    this.xml = xml;
    this.validator = schema.newValidatorHandler();
    validator.setErrorHandler(this);
    try {
      validator.setFeature(KEEPS_FINDINGS, false);
      validator.startDocument();
    } catch (SAXException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads an XSD, which may import other files and nothing from the network. */
  static Schema read(Path xsd, String shownAs) {
    try {
      SchemaFactory factory = SchemaFactory.newDefaultInstance();
      factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "file");
      return factory.newSchema(xsd.toFile());
    } catch (SAXException e) {
      String line =
          e instanceof SAXParseException at && at.getLineNumber() > 0
              ? ", line " + at.getLineNumber()
              : "";
      throw SluiceException.invalid("The XSD " + shownAs + line + ": " + plain(e));
    }
  }

  void take(int event) throws XMLStreamException {
    try {
      switch (event) {
        case XMLStreamConstants.START_ELEMENT -> start();
        case XMLStreamConstants.END_ELEMENT ->
            validator.endElement(orEmpty(xml.getNamespaceURI()), name(), name());
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA ->
            validator.characters(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
        case XMLStreamConstants.END_DOCUMENT -> validator.endDocument();
        default -> {}
      }
    } catch (SAXException e) {
      throw new XMLStreamException(e);
    }
  }

  private void start() throws SAXException {
    for (int i = 0; i < xml.getNamespaceCount(); i++) {
      validator.startPrefixMapping(
          orEmpty(xml.getNamespacePrefix(i)), orEmpty(xml.getNamespaceURI(i)));
    }
    attributes.clear();
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      String name = xml.getAttributeLocalName(i);
      attributes.addAttribute(
          orEmpty(xml.getAttributeNamespace(i)), name, name, "CDATA", xml.getAttributeValue(i));
    }
    validator.startElement(orEmpty(xml.getNamespaceURI()), name(), name(), attributes);
  }

  private String name() {
    return xml.getLocalName();
  }

  @Override
  public void error(SAXParseException e) {
    if (breach == null) {
      String place = xml.hasName() ? "<" + name() + ">" : "the text";
      breach = place + " breaks the XSD: " + plain(e);
    }
  }

  @Nullable String takeBreach() {
    String taken = breach;
    breach = null;
    return taken;
  }

  /** Without the number of the standard's rule. */
  private static String plain(SAXException e) {
    return orEmpty(e.getMessage()).replaceFirst("^[\\w.-]+: ", "");
  }

  private static String orEmpty(@Nullable String text) {
    return Objects.requireNonNullElse(text, "");
  }
}
