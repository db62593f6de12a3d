package io.sluice.connectors.tree;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.connectors.text.Unpacked;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A JSON document, or several in a row. Numbers keep the text that they have in it. */
final class JsonCursor implements TreeCursor {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(FileLimits.ROW_CHARACTERS)
                  .maxNestingDepth(DEEPEST + 1)
                  .build())
          .build();

  /** The mark of a value that is one token. */
  private static final int SCALAR = -1;

  private final SourceFile file;
  private final JsonParser json;
  private final StringBuilder text = new StringBuilder();
  private String name = TreeQuery.UNNAMED;
  private Kind kind = Kind.ARRAY;
  private boolean inScalar;
  private int depth;
  private int notes;

  /** Takes over the stream, and closes it. */
  JsonCursor(SourceFile file, InputStream in, @Nullable Charset encoding) throws IOException {
    this.file = file;
    this.json =
        encoding == null ? JSON.createParser(in) : JSON.createParser(Unpacked.text(in, encoding));
  }

  @Override
  public boolean nextChild() throws IOException {
    if (inScalar) {
      inScalar = false;
      depth--;
      return false;
    }
    JsonToken token = advance();
    name = TreeQuery.UNNAMED;
    if (token == JsonToken.FIELD_NAME) {
      name = json.currentName();
      token = advance();
    }
    if (token == null || token.isStructEnd()) {
      kind = token == JsonToken.END_OBJECT ? Kind.OBJECT : Kind.ARRAY;
      depth--;
      return false;
    }
    kind =
        switch (token) {
          case START_OBJECT -> Kind.OBJECT;
          case START_ARRAY -> Kind.ARRAY;
          case VALUE_STRING -> Kind.STRING;
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Kind.NUMBER;
          case VALUE_NULL -> Kind.NULL;
          default -> Kind.TEXT;
        };
    inScalar = !token.isStructStart();
    if (++depth > DEEPEST) {
      throw TreeFaults.tooDeep(file, line());
    }
    return true;
  }

  private @Nullable JsonToken advance() throws IOException {
    try {
      JsonToken token = json.nextToken();
      if (notes > 0 && token != null) {
        write(token);
      }
      return token;
    } catch (JsonProcessingException | CharConversionException | CharacterCodingException e) {
      throw fault(e);
    }
  }

  private void write(JsonToken token) throws IOException {
    if (!token.isStructEnd() && "{[:".indexOf(text.charAt(text.length() - 1)) < 0) {
      text.append(',');
    }
    if (token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING) {
      JsonStringEncoder.getInstance().quoteAsString(json.getText(), text.append('"'));
      text.append(token == JsonToken.FIELD_NAME ? "\":" : "\"");
    } else {
      text.append(json.getText());
    }
    if (text.length() > FileLimits.ROW_CHARACTERS) {
      throw TreeFaults.tooLong(file, line());
    }
  }

  private SluiceException fault(IOException e) {
    long line = json.currentLocation().getLineNr();
    return e instanceof StreamConstraintsException
        ? TreeFaults.tooLong(file, line)
        : TreeFaults.broken(file, line, Syntax.JSON, e);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long line() {
    return json.currentTokenLocation().getLineNr();
  }

  @Override
  public void skip() throws IOException {
    for (int outer = depth - 1; depth > outer; ) {
      nextChild();
    }
  }

  @Override
  public int note() {
    if (inScalar) {
      return SCALAR;
    }
    if (notes++ == 0) {
      text.setLength(0);
      text.append(kind == Kind.OBJECT ? '{' : '[');
    }
    return text.length() - 1;
  }

  @Override
  public @Nullable String noted(int mark) {
    if (mark != SCALAR) {
      notes--;
      return text.substring(mark);
    }
    try {
      return kind == Kind.NULL ? null : json.getText();
    } catch (IOException e) {
      throw fault(e);
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
