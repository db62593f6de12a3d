package io.sluice.connectors.tree;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import org.codehaus.stax2.XMLInputFactory2;

/** The bytes of XML. The parser holds a tag, text or comment whole, so each has a limit. */
public final class XmlInput extends FilterInputStream {
  private static final int PIECE_BYTES = 20_000_000;

  private long inPiece;

  /** A tag, text or comment has passed the limit. */
  static final class PieceTooLongException extends IOException {
    private static final long serialVersionUID = 1;

    PieceTooLongException() {
      super("a tag or text is longer than the limit of " + PIECE_BYTES / 1_000_000 + " MB");
    }
  }

  public XmlInput(InputStream in) {
    super(in);
  }

  /** Makes parsers that read no DTD and fetch nothing. */
  public static XMLInputFactory factory() {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Otherwise a fault in a text would come later, and unchecked.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    return factory;
  }

  /** Says that the parser has let go of what it has read. */
  public void startPiece() {
    inPiece = 0;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    inPiece += count;
    if (inPiece > PIECE_BYTES) {
      throw new PieceTooLongException();
    }
    return count;
  }
}
