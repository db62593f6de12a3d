package io.sluice.bpmn;

import io.sluice.spi.yaml.Origin;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes users' text into models so that it stays text. */
final class Feel {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z][\\w .:/-]*");

  /** What XML 1.0 cannot hold in any form. */
  private static final Pattern NOT_XML =
      Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{D800}-\\x{DFFF}\\x{FFFE}\\x{FFFF}]");

  private Feel() {}

  static String string(String text) {
    String escaped =
        text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t");
    return '"' + escaped + '"';
  }

  /** For an attribute that Camunda reads as FEEL after {@code =}, and as a number if it can. */
  static String staticText(String text) {
    return PLAIN.matcher(text).matches() ? text : "=" + string(text);
  }

  /** Refuses text that no model can hold. */
  static String requireWritable(String text, Origin origin) {
    Matcher unwritable = NOT_XML.matcher(text);
    if (unwritable.find()) {
      throw origin.invalid(
          "A BPMN model cannot hold the character U+%04X. Remove it."
              .formatted(unwritable.group().codePointAt(0)));
    }
    return text;
  }
}
