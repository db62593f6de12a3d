package io.sluice.core.queue;

import io.sluice.core.SluiceException;
import io.sluice.core.queue.MessageQueue.Message;
import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages into rows. One that cannot be read becomes a malformed row, with its whole text.
 */
final class MessageRows {
  private final String queue;
  private final @Nullable String bodyColumn;
  private final RowSink sink;
  private long messages;
  private boolean anyColumn;
  private @Nullable String firstFault;

  MessageRows(String queue, Section options, RowSink sink) {
    this.queue = queue;
    this.bodyColumn = options.optional("body", Value::text);
    this.sink = sink;
    this.anyColumn = bodyColumn != null;
  }

  long messages() {
    return messages;
  }

  void add(Message message) {
    messages++;
    String body = message.body().replaceFirst("^\uFEFF", "");
    boolean isXml = body.stripLeading().startsWith("<");
    String place = queue + "/" + message.id();
    sink.from(place);
    if (message.fault() != null) {
      refuse(message, message.fault());
    } else if (bodyColumn != null) {
      sink.add(Map.of(bodyColumn, message.body()));
    } else if (!isXml && !body.matches("(?s)\\s*[\\[{].*")) {
      refuse(message, "the message is neither JSON nor XML");
    } else {
      // The text is decoded already, whatever its declaration says.
      String text = isXml ? body.replaceFirst("^\\s*<\\?xml\\s[^>]*>", "") : onOneLine(body);
      String name = place + (isXml ? ".xml" : ".json");
      try {
        anyColumn |= sink.addAll(SourceFile.of(name, text.getBytes(StandardCharsets.UTF_8))) > 0;
      } catch (SluiceException e) {
        if (e.kind() != SluiceException.Kind.FAILED) {
          throw e;
        }
        refuse(message, e.getMessage().replace(name, "the message").replaceFirst("\\.$", ""));
      }
    }
  }

  /**
   * Rows need columns, also when all are malformed. A step that has never had any is more likely to
   * be wrong than its messages, which therefore stay in the inbox.
   */
  void finish(Supplier<List<String>> knownColumns) {
    if (anyColumn || firstFault == null) {
      return;
    }
    List<String> names = knownColumns.get();
    if (names.isEmpty()) {
      throw SluiceException.failed(
          "No message of the queue %s can be read. The first is %s. They stay in the inbox: correct the source's options, or run again when a good one has come."
              .formatted(queue, firstFault));
    }
    names.forEach(sink::column);
  }

  private void refuse(Message message, String why) {
    firstFault = firstFault == null ? message.id() + ": " + why : firstFault;
    sink.malformed(why + ": " + message.body());
  }

  /** Joins the lines of each JSON value, and keeps those apart that follow each other. */
  private static String onOneLine(String json) {
    char[] text = json.toCharArray();
    int depth = 0;
    boolean quoted = false;
    boolean escaped = false;
    for (int i = 0; i < text.length; i++) {
      char c = text[i];
      if (quoted) {
        quoted = escaped || c != '"';
        escaped = !escaped && c == '\\';
      } else if (c == '"') {
        quoted = true;
      } else if (c == '{' || c == '[') {
        depth++;
      } else if (c == '}' || c == ']') {
        depth--;
      } else if (depth > 0 && (c == '\n' || c == '\r')) {
        text[i] = ' ';
      }
    }
    return new String(text).strip();
  }
}
