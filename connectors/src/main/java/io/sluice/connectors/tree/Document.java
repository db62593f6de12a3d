package io.sluice.connectors.tree;

import io.sluice.connectors.text.Unpacked;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.charset.Charset;
import javax.xml.validation.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A document that can be read any number of times.
 *
 * @param encoding null to go by the document
 */
record Document(SourceFile file, Syntax syntax, @Nullable Charset encoding) {
  TreeCursor open(@Nullable Schema schema) throws IOException {
    return syntax == Syntax.XML
        ? new XmlCursor(file, Unpacked.open(file), encoding, schema)
        : new JsonCursor(file, Unpacked.open(file), encoding);
  }
}
