package io.sluice.connectors.export;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import io.sluice.core.export.ExportFormat;
import io.sluice.core.mapping.FileTarget;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** An element for each row, and in it one for each column. A null is marked {@code xsi:nil}. */
public final class XmlExport implements ExportFormat {
  @Override
  public FileTarget.Format format() {
    return FileTarget.Format.XML;
  }

  @Override
  public Rows open(Path file, List<Field> fields, FileTarget target) throws IOException {
    OutputStream bytes = Files.newOutputStream(file);
    try {
      XMLStreamWriter xml = new OutputFactoryImpl().createXMLStreamWriter(bytes, "UTF-8");
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement(target.root());
      xml.writeNamespace("xsi", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
      xml.writeCharacters("\n");
      return new Elements(bytes, xml, fields, target.row());
    } catch (XMLStreamException e) {
      bytes.close();
      throw new IOException(e);
    }
  }

  private record Elements(OutputStream bytes, XMLStreamWriter xml, List<Field> fields, String row)
      implements Rows {
    @Override
    public void add(List<@Nullable String> values) throws IOException {
      try {
        xml.writeStartElement(row);
        for (int i = 0; i < fields.size(); i++) {
          String value = values.get(i);
          xml.writeStartElement(fields.get(i).name());
          if (value == null) {
            xml.writeAttribute("xsi", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil", "true");
          } else {
            if (value.isBlank()) {
              xml.writeAttribute(
                  XMLConstants.XML_NS_PREFIX, XMLConstants.XML_NS_URI, "space", "preserve");
            }
            xml.writeCharacters(IsoText.of(value, fields.get(i).type()));
          }
          xml.writeEndElement();
        }
        xml.writeEndElement();
        xml.writeCharacters("\n");
      } catch (XMLStreamException e) {
        throw new IOException(e);
      }
    }

    @Override
    public void finish() throws IOException {
      try {
        xml.writeEndElement();
        xml.writeCharacters("\n");
        xml.close();
      } catch (XMLStreamException e) {
        throw new IOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }
}
