package io.sluice.connectors.jms;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.queue.MessageQueue;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Turns messages into text that loses nothing of their bodies. No Java object is deserialized. */
final class JmsBodies {
  static final int LONGEST = 4_000_000;

  private JmsBodies() {}

  static MessageQueue.Message read(Message message, String queue) throws JMSException {
    String id = message.getJMSMessageID();
    if (id == null) {
      throw refusal(queue, "with no id", "it could not be told from a second delivery");
    }
    if (message instanceof ObjectMessage || message instanceof StreamMessage) {
      throw refusal(queue, id, "it is neither text, bytes nor a map");
    }
    if (message instanceof BytesMessage bytes) {
      requireShort(bytes.getBodyLength(), queue, id);
      byte[] body = new byte[(int) bytes.getBodyLength()];
      bytes.readBytes(body);
      return decoded(id, body);
    }
    String text =
        message instanceof MapMessage map
            ? json(map)
            : message instanceof TextMessage plain
                ? Objects.requireNonNullElse(plain.getText(), "")
                : "";
    requireShort(text.length(), queue, id);
    return decoded(id, text.getBytes(StandardCharsets.UTF_8));
  }

  private static MessageQueue.Message decoded(String id, byte[] body) {
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
      return text.indexOf('\0') < 0
          ? new MessageQueue.Message(id, text, null)
          : new MessageQueue.Message(id, hex(body), "the message has a NUL character");
    } catch (CharacterCodingException e) {
      return new MessageQueue.Message(id, hex(body), "the message is not UTF-8");
    }
  }

  private static String json(MapMessage map) throws JMSException {
    Map<String, Object> values = new TreeMap<>();
    for (Enumeration<?> names = map.getMapNames(); names.hasMoreElements(); ) {
      String name = (String) names.nextElement();
      Object value = map.getObject(name);
      values.put(name, value instanceof byte[] bytes ? hex(bytes) : value);
    }
    return Json.write(values);
  }

  private static String hex(byte[] bytes) {
    return "\\x" + HexFormat.of().formatHex(bytes);
  }

  private static void requireShort(long length, String queue, String id) {
    if (length > LONGEST) {
      throw refusal(queue, id, "it is longer than 4,000,000 characters");
    }
  }

  private static SluiceException refusal(String queue, String id, String why) {
    return SluiceException.failed(
        "Queue %s: the message %s cannot be loaded, because %s. It stays with the broker: move it to another queue, and run again."
            .formatted(queue, id, why));
  }
}
