package io.sluice.connectors.xlsx;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * One XML part of a workbook, streamed. Names count without their namespace, which differs between
 * Strict workbooks and the usual ones.
 */
final class XmlPart implements Closeable {
  private static final XMLInputFactory FACTORY = factory();

  private final InputStream bytes;
  private final XMLStreamReader xml;

  /** Takes over the stream, and closes it. */
  XmlPart(InputStream bytes) throws IOException {
    this.bytes = bytes;
    try {
      this.xml = FACTORY.createXMLStreamReader(bytes);
    } catch (XMLStreamException e) {
      bytes.close();
      throw damaged(e);
    }
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Otherwise a fault in a text would come later, and unchecked.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    return factory;
  }

  /** Moves to the next element, if there is one. */
  boolean next() throws IOException {
    return nextWithin("");
  }

  /** Moves to the next element of this name, if there is one. */
  boolean next(String name) throws IOException {
    while (next()) {
      if (is(name)) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next element, unless the one of this name ends first. */
  boolean nextWithin(String parent) throws IOException {
    try {
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          return true;
        }
        if (event == XMLStreamConstants.END_ELEMENT && is(parent)) {
          return false;
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw damaged(e);
    }
  }

  boolean is(String name) {
    return xml.getLocalName().equals(name);
  }

  @Nullable String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return null;
  }

  String attribute(String name, String fallback) {
    String value = attribute(name);
    return value == null ? fallback : value;
  }

  int number(String attribute, int fallback) throws IOException {
    String value = attribute(attribute);
    return value == null ? fallback : whole(value);
  }

  boolean flag(String attribute) {
    String value = attribute(attribute);
    return "1".equals(value) || "true".equals(value);
  }

  /** The text of this element, which has no others in it. */
  String text() throws IOException {
    try {
      return xml.getElementText();
    } catch (XMLStreamException e) {
      throw damaged(e);
    }
  }

  /** The text of a string's runs, without the phonetic guides of Japanese. */
  String richText() throws IOException {
    String element = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    while (nextWithin(element)) {
      if (is("t")) {
        text.append(text());
      } else if (is("rPh")) {
        while (nextWithin("rPh")) {
          // Nothing in it is part of the text.
        }
      }
    }
    return text.toString();
  }

  static int whole(String text) throws IOException {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new IOException("it has text where a number belongs", e);
    }
  }

  private static IOException damaged(XMLStreamException e) {
    return new IOException(e.getMessage(), e);
  }

  @Override
  public void close() throws IOException {
    try (bytes) {
      xml.close();
    } catch (XMLStreamException e) {
      throw damaged(e);
    }
  }
}
