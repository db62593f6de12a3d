package io.sluice.bpmn;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An XML element that is being written. Attributes and children keep the order they were given.
 *
 * <p>The bytes are a stored format: users' edited copies and deployed models carry their hash as a
 * fingerprint. So no XML library spells them. The JDK's StAX writer would also leave a line break
 * in an attribute unescaped, which a parser reads as a space.
 */
final class Tag {
  private final String name;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Tag> children = new ArrayList<>();
  private String text = "";

  Tag(String name) {
    this.name = name;
  }

  Tag with(String attribute, Object value) {
    attributes.put(attribute, value.toString());
    return this;
  }

  Tag text(String text) {
    this.text = text;
    return this;
  }

  Tag add(Tag child) {
    children.add(child);
    return this;
  }

  Tag addAll(List<Tag> more) {
    children.addAll(more);
    return this;
  }

  /** Adds a parent with these children, unless there are none. */
  Tag addGroup(String parent, List<Tag> members) {
    return members.isEmpty() ? this : add(new Tag(parent).addAll(members));
  }

  List<Tag> children() {
    return children;
  }

  String document() {
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    write(xml, "");
    return xml.toString();
  }

  private void write(StringBuilder xml, String indent) {
    xml.append(indent).append('<').append(name);
    attributes.forEach(
        (attribute, value) ->
            xml.append(' ')
                .append(attribute)
                .append("=\"")
                .append(escape(value).replace("\"", "&#34;").replace("\n", "&#10;"))
                .append('"'));
    if (!children.isEmpty()) {
      xml.append(">\n");
      children.forEach(child -> child.write(xml, indent + "  "));
      xml.append(indent).append("</").append(name).append(">\n");
    } else if (!text.isEmpty()) {
      xml.append('>').append(escape(text)).append("</").append(name).append(">\n");
    } else {
      xml.append(" />\n");
    }
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
