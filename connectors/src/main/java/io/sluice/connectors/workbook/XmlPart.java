package io.sluice.connectors.workbook;

import io.sluice.connectors.tree.XmlInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * One XML part of a workbook, streamed. Names count without their namespace, which differs between
 * Strict workbooks and the usual ones.
 */
final class XmlPart implements Closeable {
  private static final XMLInputFactory FACTORY = XmlInput.factory();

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

  /** Moves to the next child of this element, unless that ends first. */
  boolean nextChild(@Nullable StringBuilder textOnTheWay) throws IOException {
    try {
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT || event == XMLStreamConstants.END_ELEMENT) {
          return event == XMLStreamConstants.START_ELEMENT;
        }
        if (textOnTheWay != null && xml.isCharacters()) {
          textOnTheWay.append(xml.getText());
        }
      }
      throw new IOException("it ends too early");
    } catch (XMLStreamException e) {
      throw damaged(e);
    }
  }

  /** Passes over the rest of this element. */
  void skip() throws IOException {
    for (int open = 1; open > 0; ) {
      open += nextChild(null) ? 1 : -1;
    }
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
