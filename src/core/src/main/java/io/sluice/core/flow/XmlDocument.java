package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Writes the documents of an {@link XmlNode}, one after the other. A null is left out. */
final class XmlDocument {

  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}0-9_.-]*");
  private static final Pattern NOT_IN_NAMES = Pattern.compile("[^\\p{L}0-9_.-]|[ªµº]");
  private static final Pattern FORBIDDEN =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x{fffe}\\x{ffff}]");

  private final String root;
  private final String row;
  private final List<Field> fields;
  private final List<String> names = new ArrayList<>();
  private final int firstOfRow;
  private final int firstElement;
  private final StringBuilder xml = new StringBuilder();
  private String opening = "";

  /** The keys become the root's attributes. */
  XmlDocument(
      String root, List<Field> keys, String row, List<Field> attributes, List<Field> elements) {
    this.root = root;
    this.row = row;
    this.fields = Stream.of(keys, attributes, elements).flatMap(List::stream).toList();
    this.firstOfRow = keys.size();
    this.firstElement = keys.size() + attributes.size();
    Stream.of(keys, attributes, elements).forEach(siblings -> names.addAll(namesOf(siblings)));
  }

  static String name(Value value) {
    if (!NAME.matcher(value.text()).matches() || NOT_IN_NAMES.matcher(value.text()).find()) {
      throw value.mustBe("the name of an XML element, such as order_line");
    }
    return value.text();
  }

  /** Those whose texts {@link #begin} and {@link #add} take. */
  List<Field> fields() {
    return fields;
  }

  void begin(List<@Nullable String> texts) {
    xml.setLength(0);
    open(root, texts, 0, firstOfRow);
    opening = xml.toString();
  }

  void add(List<@Nullable String> texts) {
    open(row, texts, firstOfRow, firstElement);
    for (int i = firstElement; i < names.size(); i++) {
      String text = texts.get(i);
      if (text != null) {
        xml.append('<').append(names.get(i)).append('>').append(escaped(text, i));
        close(names.get(i));
      }
    }
    close(row);
    if (xml.length() > FileLimits.ROW_CHARACTERS) {
      throw SluiceException.failed(
          String.format(
              Locale.ROOT,
              "The document %s is longer than the limit of %,d characters. Split it with 'group_by'.",
              opening,
              FileLimits.ROW_CHARACTERS));
    }
  }

  String end() {
    close(root);
    return xml.toString();
  }

  private void open(String element, List<@Nullable String> texts, int from, int to) {
    xml.append('<').append(element);
    for (int i = from; i < to; i++) {
      String text = texts.get(i);
      if (text != null) {
        // A parser would read these as spaces.
        String value = escaped(text, i).replace("\n", "&#10;").replace("\t", "&#9;");
        xml.append(' ').append(names.get(i)).append("=\"").append(value).append('"');
      }
    }
    xml.append('>');
  }

  private void close(String element) {
    xml.append("</").append(element).append('>');
  }

  private String escaped(String text, int field) {
    if (FORBIDDEN.matcher(text).find()) {
      throw SluiceException.failed(
          "'%s' has a value with a control character, which XML cannot hold: '%.200s'. Replace that in an expression before this node."
              .formatted(fields.get(field).name(), FORBIDDEN.matcher(text).replaceAll("?")));
    }
    return StringEscapeUtils.escapeXml10(text).replace("\r", "&#13;");
  }

  private static List<String> namesOf(List<Field> siblings) {
    List<String> names = new ArrayList<>();
    for (Field field : siblings) {
      String name = NOT_IN_NAMES.matcher(field.name()).replaceAll("_");
      name = NAME.matcher(name).matches() ? name : "_" + name;
      if (names.contains(name)) {
        throw SluiceException.invalid(
            "Two columns would be called '%s' in XML. Rename one, or list the others under 'columns'."
                .formatted(name));
      }
      names.add(name);
    }
    return names;
  }
}
