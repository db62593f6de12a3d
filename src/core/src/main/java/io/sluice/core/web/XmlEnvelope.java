package io.sluice.core.web;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Finds the values around the rows of an XML page, by paths as a JSON page would have them. */
final class XmlEnvelope {
  /**
   * The root's children, and those of an element that is about paging. Deeper lie the rows' own.
   */
  private static final Pattern AROUND_ROWS =
      Pattern.compile("(?i)(/(paging|pagination|page_?info|meta(data)?|links))?/[^/]+");

  private static final int DEEPEST = 1_000;

  private XmlEnvelope() {}

  /** Gives Atom's link to the next page as the value of {@code placeOfLink}. */
  static void read(SourceFile page, String placeOfLink, BiConsumer<String, String> found)
      throws IOException {
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    Deque<String> open = new ArrayDeque<>();
    try (InputStream bytes = page.open()) {
      XMLStreamReader xml = factory.createXMLStreamReader(bytes);
      int depth = 0;
      while (xml.hasNext() && depth <= DEEPEST) {
        xml.next();
        if (xml.isStartElement() && ++depth <= 3) {
          String path = open.isEmpty() ? "" : open.element() + "/" + xml.getLocalName();
          open.push(path);
          for (int i = 0; i < xml.getAttributeCount(); i++) {
            give(path + "/" + xml.getAttributeLocalName(i), xml.getAttributeValue(i), found);
          }
          if (path.equals("/link") && "next".equals(xml.getAttributeValue(null, "rel"))) {
            found.accept(
                placeOfLink, Objects.requireNonNullElse(xml.getAttributeValue(null, "href"), ""));
          }
        } else if (xml.isEndElement() && depth-- <= 3) {
          open.pop();
        } else if (xml.hasText()
            && depth > 1
            && depth <= 3
            && AROUND_ROWS.matcher(open.element()).matches()) {
          give(open.element(), xml.getText(), found);
        }
      }
    } catch (XMLStreamException | RuntimeException e) {
      // Whoever reads the rows meets the damage too, and says where it is.
    }
  }

  private static void give(String path, String value, BiConsumer<String, String> found) {
    if (!value.isBlank() && AROUND_ROWS.matcher(path).matches()) {
      found.accept(path, value.strip());
    }
  }
}
