package io.sluice.connectors.tree;

import io.sluice.connectors.text.Unpacked;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.validation.Schema;
import org.jspecify.annotations.Nullable;

/** An XML document. It reads no DTD and fetches nothing. */
final class XmlCursor implements TreeCursor {
  private static final XMLInputFactory FACTORY = XmlInput.factory();

  private final SourceFile file;
  private final XmlInput bytes;
  private final XMLStreamReader xml;
  private final @Nullable SchemaCheck check;
  private final StringBuilder text = new StringBuilder();

  /** The note while it is one piece of text, as most are. That spares copying it twice. */
  private @Nullable String piece;

  private int depth;
  private int notes;
  private boolean childless;
  private boolean leftGroup;
  private boolean keepsBlanks;

  /**
   * Takes over the stream, and closes it.
   *
   * @param encoding null to go by the document's own word
   */
  XmlCursor(SourceFile file, InputStream in, @Nullable Charset encoding, @Nullable Schema schema)
      throws IOException {
    this.file = file;
    this.bytes = new XmlInput(in);
    try {
      this.xml =
          encoding == null
              ? FACTORY.createXMLStreamReader(bytes)
              : FACTORY.createXMLStreamReader(Unpacked.text(bytes, encoding));
    } catch (XMLStreamException e) {
      in.close();
      throw fault(file, 1, e);
    }
    this.check = schema == null ? null : new SchemaCheck(schema, xml);
  }

  @Override
  public boolean nextChild() throws IOException {
    try {
      while (true) {
        bytes.startPiece();
        int event = xml.next();
        if (check != null) {
          check.take(event);
        }
        switch (event) {
          case XMLStreamConstants.START_ELEMENT -> {
            if (++depth > DEEPEST) {
              throw TreeFaults.tooDeep(file, line());
            }
            childless = true;
            leftGroup = false;
            keepsBlanks =
                xml.getAttributeCount() > 0
                    && "preserve".equals(xml.getAttributeValue(XMLConstants.XML_NS_URI, "space"));
            return true;
          }
          case XMLStreamConstants.END_ELEMENT, XMLStreamConstants.END_DOCUMENT -> {
            depth--;
            leftGroup = !childless;
            childless = false;
            return false;
          }
          case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> noteText();
          case XMLStreamConstants.DTD, XMLStreamConstants.ENTITY_REFERENCE -> refuseDefinitions();
          default -> {}
        }
      }
    } catch (XMLStreamException e) {
      throw fault(file, e.getLocation() == null ? line() : e.getLocation().getLineNumber(), e);
    }
  }

  private void noteText() {
    if (notes > 0) {
      if (text.length() + xml.getTextLength() > FileLimits.ROW_CHARACTERS) {
        throw TreeFaults.tooLong(file, line());
      }
      if (piece == null && text.isEmpty()) {
        piece = xml.getText();
      } else {
        pieces().append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
      }
    }
  }

  private StringBuilder pieces() {
    if (piece != null) {
      text.append(piece);
      piece = null;
    }
    return text;
  }

  /** A DOCTYPE that only names a DTD is passed over. One with definitions would change values. */
  private void refuseDefinitions() {
    if (xml.getEventType() != XMLStreamConstants.DTD || !xml.getText().isBlank()) {
      throw file.fault(
          line(),
          "Sluice reads no DTD and expands no entities. Send the document without DOCTYPE.");
    }
  }

  private static SluiceException fault(SourceFile file, long line, XMLStreamException e) {
    Throwable cause = e.getNestedException() == null ? e.getCause() : e.getNestedException();
    if (cause instanceof XmlInput.PieceTooLongException) {
      return file.fault(line, cause.getMessage() + ".");
    }
    return TreeFaults.broken(file, line, Syntax.XML, cause == null ? e : cause);
  }

  @Override
  public String name() {
    return xml.getLocalName();
  }

  @Override
  public Kind kind() {
    return leftGroup ? Kind.GROUP : Kind.TEXT;
  }

  @Override
  public long line() {
    return xml.getLocation().getLineNumber();
  }

  @Override
  public void skip() throws IOException {
    for (int outer = depth - 1; depth > outer; ) {
      nextChild();
    }
  }

  @Override
  public int note() {
    if (notes++ == 0) {
      text.setLength(0);
      piece = null;
    }
    return pieces().length();
  }

  /** All the text within, as in XPath. The indentation of an empty element is none. */
  @Override
  public @Nullable String noted(int mark) {
    notes--;
    String value = piece == null ? text.substring(mark) : piece;
    boolean isNone = value.isBlank() && (value.isEmpty() || value.contains("\n"));
    return isNone && (leftGroup || !keepsBlanks) ? null : value;
  }

  @Override
  public int attributes() {
    return xml.getAttributeCount();
  }

  @Override
  public @Nullable String attributeName(int index) {
    boolean forParser =
        XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(xml.getAttributeNamespace(index))
            && !xml.getAttributeLocalName(index).equals("type");
    boolean isSpace =
        XMLConstants.XML_NS_URI.equals(xml.getAttributeNamespace(index))
            && xml.getAttributeLocalName(index).equals("space");
    return forParser || isSpace ? null : xml.getAttributeLocalName(index);
  }

  @Override
  public String attributeValue(int index) {
    return xml.getAttributeValue(index);
  }

  @Override
  public @Nullable String takeBreach() {
    return check == null ? null : check.takeBreach();
  }

  @Override
  public void close() throws IOException {
    try (bytes) {
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }
}
