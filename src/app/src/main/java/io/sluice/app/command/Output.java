package io.sluice.app.command;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.io.FileBackedOutputStream;
import io.sluice.app.forward.Invocation;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A command's two streams, in UTF-8. Standard output carries the result: text for people, or under
 * {@code --json} one document and nothing else. Notes and errors go to standard error.
 */
public final class Output {
  /** Writes a document piece by piece, so that it need not fit in memory. */
  public interface Document {
    void writeTo(JsonGenerator json) throws IOException;
  }

  record Failure(String error, int exit) {}

  private static final int DOCUMENT_BYTES_IN_MEMORY = 1 << 20;

  private final Writer out;
  private final PrintWriter err;
  private final boolean json;
  private final boolean terminal;
  private boolean documentStarted;

  public Output(Invocation invocation, boolean json) {
    this.out =
        new BufferedWriter(
            new OutputStreamWriter(new Watched(invocation.out()), StandardCharsets.UTF_8));
    // It swallows failures: a run must not depend on someone watching its progress.
    this.err = new PrintWriter(invocation.err(), false, StandardCharsets.UTF_8);
    this.json = json;
    this.terminal = invocation.terminal();
  }

  /** Whether {@code --json} was given. */
  public boolean json() {
    return json;
  }

  /** Whether a person watches standard error. */
  public boolean terminal() {
    return terminal;
  }

  /** Writes a record, map or list as the result under {@code --json}, and otherwise nothing. */
  public void document(Object value) {
    stream(generator -> generator.writeObject(value));
  }

  /**
   * As {@link #document}, for a result of any size. Only the first document is written, and only
   * once it is whole, so that one that fails half-way leaves room for the failure's.
   */
  public void stream(Document document) {
    if (!json || documentStarted) {
      return;
    }
    FileBackedOutputStream whole = new FileBackedOutputStream(DOCUMENT_BYTES_IN_MEMORY);
    try (Closeable removal = whole::reset) {
      try (JsonGenerator generator =
          Documents.MAPPER.createGenerator(new OutputStreamWriter(whole, StandardCharsets.UTF_8))) {
        document.writeTo(generator);
      }
      documentStarted = true;
      whole.asByteSource().asCharSource(StandardCharsets.UTF_8).copyTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    write(out, "\n");
  }

  /** Writes text for people, which may have several lines. Under {@code --json}, nothing. */
  public void line(String text) {
    verbatim(Printable.text(text) + "\n");
  }

  /** Under {@code --json}, nothing. */
  public void table(Table table) {
    table.lines().forEach(this::line);
  }

  /** Writes a file's content as it is, for redirection. Under {@code --json}, nothing. */
  public void verbatim(String content) {
    if (!json) {
      write(out, content);
    }
  }

  /** Says something on standard error, at once. */
  public void note(String text) {
    flush();
    write(err, Printable.text(text) + "\n");
    flush();
  }

  /** Replaces the line of progress on a terminal. An empty text removes it. */
  public void progress(String text) {
    if (terminal) {
      // With wrapping off, a line that is too long for the window is still one line.
      write(err, "\r\033[K\033[?7l" + Printable.cell(text) + "\033[?7h");
      flush();
    }
  }

  /** Reports why the command could not do its work. */
  public void failure(ExitStatus status, String message) {
    try {
      document(new Failure(message, status.code()));
      note(message);
    } catch (ReaderGoneException e) {
      err.println(Printable.text(message));
      err.flush();
    }
  }

  public void flush() {
    try {
      out.flush();
      err.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Writer writer, String text) {
    try {
      writer.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Nobody reads standard output any more, as after {@code | head}. The command ends quietly. */
  public static final class ReaderGoneException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ReaderGoneException(IOException cause) {
      super(cause);
    }
  }

  /** Tells a failure of standard output from one of the files that a command works on. */
  private static final class Watched extends FilterOutputStream {
    Watched(OutputStream stream) {
      super(stream);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        throw new ReaderGoneException(e);
      }
    }
  }

  /** Loaded only under {@code --json}. */
  private static final class Documents {
    static final JsonMapper MAPPER =
        JsonMapper.builder()
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .disable(
                SerializationFeature.FLUSH_AFTER_WRITE_VALUE, SerializationFeature.WRAP_EXCEPTIONS)
            .addModule(
                new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addSerializer(Path.class, ToStringSerializer.instance))
            .build();
  }
}
